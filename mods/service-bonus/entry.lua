-- Pays a bonus for each user who was well served all day.

-- ===== MOD CONFIGURATION START =====
local config = {
    bonus_percent = 10,
    least_service = 0.99,
}
-- ===== MOD CONFIGURATION END =====

local INCOME = 1

function on_game_host_eod()
    local bonus = 0
    for _, user in ModApiV1.get_users():iter() do
        if user and user.usage_fulfilment_today >= config.least_service then
            bonus = bonus + user.daily_rate * config.bonus_percent / 100
        end
    end
    if bonus >= 1 then ModApiV1.get_game_world().modify_player_cash(math.floor(bonus), "Service bonus", INCOME) end
end
