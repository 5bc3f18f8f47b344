Name: Custom Curve
Description: A reward curve drawn through points, with a soft cap.
Author: towerhost
Version: 1.0.0
Creation Date: 2026-12-25
Last Updated: 2026-12-25
Development Status: Active Development
Game Version Supported: stable
ID: custom-curve
Parameters:
  - Name: strength
    Label: Strength
    Type: number
    Default: 1.0
    Min: 0.0
    Max: 4.0
    Step: 0.1
    Description: Scales the whole bonus. At 0 every user pays the usual rate.
  - Name: cap
    Label: Cap
    Type: number
    Default: 8.0
    Min: 2.0
    Max: 50.0
    Step: 0.5
    Description: The multiplier that the curve bends toward and never passes.
