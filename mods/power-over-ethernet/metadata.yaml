Name: Power over Ethernet
Description: A device without power runs off the switch that it is cabled to.
Author: towerhost
Version: 1.0.0
Creation Date: 2026-12-26
Last Updated: 2026-12-26
Development Status: Active Development
Game Version Supported: stable
ID: power-over-ethernet
Parameters:
  - Name: budget_watts
    Label: Power budget
    Type: integer
    Default: 30
    Min: 0
    Max: 1000
    Description: The most that one switch gives to other devices, in watts.
