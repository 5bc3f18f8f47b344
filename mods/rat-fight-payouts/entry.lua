-- Each win in a row in one arena makes the next win there pay more.

local contests = require("towerhost.contests")

-- ===== MOD CONFIGURATION START =====
local config = {
    streak_bonus = 0.5,
}
-- ===== MOD CONFIGURATION END =====

local MOD_ID, LARGEST_FACTOR = "rat-fight-payouts", 4

---@type table<string, integer>
local streaks = {}

-- Loading a scene clears the factors, so each fight sets its own.
contests.Started(function(contest)
    local factor = math.min(1 + (streaks[contest.Id] or 0) * config.streak_bonus, LARGEST_FACTOR)
    local is_set = contests.SetPayoutFactor(MOD_ID, contest.Id, factor)
    print(is_set and ("%s pays x%g"):format(contest.Name, factor) or "payout factors aren't available")
end)

contests.Finished(function(result)
    local id = result.Contest.Id
    streaks[id] = result.PlayerWon and (streaks[id] or 0) + 1 or 0
end)
