--!strict
local mode: Hooks = {}

local SURVIVORS: Team = "survivors"
local INFECTED: Team = "infected"

local function cure(player: Player)
	player:set_class("gunslinger")
	player:set_team(SURVIVORS)
end

local function infect(player: Player)
	player:set_class("zombie")
	player:set_team(INFECTED)
	hud.banner({ "turned", player = player })
end

function mode.on_round_start()
	for _, player in game.players() do
		cure(player)
	end
end

function mode.on_death(death: Death)
	if game.round.stage == "live" and death.victim.team == SURVIVORS then
		infect(death.victim)
	end
end

function mode.on_tick()
	local survivors: { Player } = game.players(SURVIVORS)
	hud.counter("survivors", { label = "survivors_left", value = #survivors })
	if game.round.stage ~= "live" then
		return
	end

	if #survivors == 0 then
		game.end_round(INFECTED)
	elseif #survivors > 1 and #game.players(INFECTED) == 0 then
		-- The freeze has just ended, or the only infected player has left.
		infect(survivors[math.random(#survivors)])
	elseif #survivors == 1 and survivors[1].alive then
		hud.marker("last", { to = INFECTED, on = survivors[1], label = "last_survivor", goal = "attack" })
	end
end

function mode.on_time_limit()
	game.end_round(SURVIVORS)
end

function mode.on_join(player: Player)
	if game.round.stage == "live" then
		infect(player)
	else
		cure(player)
	end
end

function mode.on_choose_team(): Refusal?
	return game.refuse("no_choice")
end

function mode.on_choose_class(): Refusal?
	return game.refuse("no_choice")
end

function mode.on_collect(player: Player): boolean
	return player.team == SURVIVORS
end

return mode
