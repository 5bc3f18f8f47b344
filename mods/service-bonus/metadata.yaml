Name: Service Bonus
Description: A bonus for each user who was well served all day.
Author: towerhost
Version: 1.0.0
Creation Date: 2026-12-31
Last Updated: 2026-12-31
Development Status: Active Development
Game Version Supported: stable
ID: service-bonus
Parameters:
  - Name: bonus_percent
    Label: Bonus
    Type: integer
    Default: 10
    Min: 0
    Max: 100
    Description: The bonus, in percent of the user's daily rate.
  - Name: least_service
    Label: Least service
    Type: number
    Default: 0.99
    Min: 0.5
    Max: 1.0
    Step: 0.01
    Description: The share of a user's requests that must be served.
