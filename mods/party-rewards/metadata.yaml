Name: Party Rewards
Description: Drops that grow with the creature's level and the party's size.
Author: towerhost
Version: 1.0.0
Creation Date: 2026-12-25
Last Updated: 2026-12-25
Development Status: Active Development
Game Version Supported: stable
ID: party-rewards
