Name: Rat Fight Payouts
Description: A winning streak raises what a rat fight pays.
Author: towerhost
Version: 1.0.0
Creation Date: 2026-12-25
Last Updated: 2026-12-25
Development Status: Active Development
Game Version Supported: stable
ID: rat-fight-payouts
Parameters:
  - Name: streak_bonus
    Label: Streak bonus
    Type: number
    Default: 0.5
    Min: 0.0
    Max: 3.0
    Step: 0.25
    Description: What each win in a row adds to the next payout factor, which stops at 4.
