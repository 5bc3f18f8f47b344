Name: Floor Reward Scaling
Description: Users on higher floors pay more, along one of four curves.
Author: towerhost
Version: 1.0.0
Creation Date: 2026-12-25
Last Updated: 2026-12-25
Development Status: Active Development
Game Version Supported: stable
ID: floor-reward-scaling
Parameters:
  - Name: scaling_type
    Label: Curve
    Type: select
    Default: Logarithmic
    Options: [Logarithmic, Linear, Exponential, Randomised]
    Description: How the multiplier follows from the floor. Randomised ignores the floor.
  - Name: factor
    Label: Steepness
    Type: number
    Default: 2.0
    Min: 1.0
    Max: 5.0
    Step: 0.1
    Description: How fast the curve rises. Randomised doesn't use it.
  - Name: min_factor
    Label: Lowest random multiplier
    Type: number
    Default: 1.0
    Min: 1.0
    Max: 100.0
    Step: 0.1
    Description: One end of the range that Randomised draws from.
  - Name: max_factor
    Label: Highest random multiplier
    Type: number
    Default: 5.0
    Min: 1.0
    Max: 100.0
    Step: 0.1
    Description: The other end of that range.
