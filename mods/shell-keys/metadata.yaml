Name: Shell Keys
Description: In the terminal, Ctrl+R searches the history and Ctrl+W erases a word.
Author: towerhost
Version: 1.0.0
Creation Date: 2026-12-26
Last Updated: 2026-12-26
Development Status: Active Development
Game Version Supported: stable
ID: shell-keys
