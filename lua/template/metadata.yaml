Name: "my-mod"
Description: Users on higher floors pay more.
Author: ""
Version: 0.1.0
Creation Date: 2026-01-01
Last Updated: 2026-01-01
Development Status: Active Development
Game Version Supported: stable
ID: "my-mod"
Parameters:
  - Name: factor
    Label: Factor
    Type: number
    Default: 0.25
    Min: 0.0
    Max: 5.0
    Step: 0.05
    Description: What each floor adds to the multiplier.
