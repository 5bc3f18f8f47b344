# The arguments are x:y:z:radius:base:level:player_bonus:level_bonus.

- prefab: Troll
  type: destroy
  spawn:
    - prefab: Coins
      data: int, stack, <PlayerReward_<x>:<y>:<z>:50:100:<int_level=1>:0.2:0.5>

- prefab: Draugr*, Wraith
  type: destroy
  spawn:
    - prefab: Ruby
      data: int, stack, <PlayerReward_<x>:<y>:<z>:30:4:<int_level=1>:0.5:1>
    - prefab: Trophy<prefab>
      data: int, stack, <Trophies_<int_level=1>>
