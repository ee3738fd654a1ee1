--!strict
-- Capture the flag. Bring the other team's flag to your base, while your own flag is there.

local handicaps = require("lib/handicaps")
local teams = require("lib/teams")

type Flag = { team: Team, entity: Entity, carrier: Player?, is_home: boolean }

local ON_THE_BACK = vector.create(0, 0.6, 0.5)

local mode: Hooks = { on_spawn = handicaps.apply }

local function base(team: Team): Place
	return teams.places("base", team)[1]
end

local function flag_of(team: Team): Flag
	return state.flags[team]
end

-- Tells a team's players, and so its bots, what to do about each flag.
local function give_orders(team: Team)
	local own, theirs = flag_of(team), flag_of(teams.other(team))
	local function mark(name: string, flag: Flag, goal: Goal, label: TextName, weight: number)
		local radius = if goal == "escort" then 6 else 0
		hud.marker(name, {
			to = team,
			on = flag.entity,
			team = flag.team,
			icon = "flag",
			goal = goal,
			label = label,
			weight = weight,
			radius = radius,
		})
	end

	if theirs.carrier then
		mark("their_flag", theirs, "escort", "escort_flag", 2)
		hud.marker("capture", { to = theirs.carrier, at = base(team), team = team, goal = "bring", label = "bring_flag" })
	else
		mark("their_flag", theirs, "take", "take_flag", 6)
	end

	if own.is_home then
		mark("own_flag", own, "defend", "guard_flag", 1)
	elseif own.carrier then
		mark("own_flag", own, "attack", "stop_thief", 4)
	else
		mark("own_flag", own, "take", "return_flag", 4)
	end
end

-- Gives a flag to a carrier, or puts it down at a place.
local function move(flag: Flag, carrier: Player?, at: Position?)
	flag.carrier, flag.is_home = carrier, at == base(flag.team)
	game.cancel("return", flag.team)
	if carrier then
		flag.entity:attach(carrier, ON_THE_BACK)
	elseif at then
		flag.entity:teleport(at)
	end
	hud.hide("capture")
	for _, team in game.teams do
		give_orders(team)
	end
end

local function try_capture(team: Team)
	local theirs = flag_of(teams.other(team))
	local carrier = theirs.carrier
	if not carrier or not base(team):contains(carrier.position) then
		return
	elseif not flag_of(team).is_home then
		hud.banner("own_flag_away", { to = carrier })
		return
	end
	carrier:award(1)
	carrier.vars.captures += 1
	move(theirs, nil, base(theirs.team))
	hud.banner({ "flag_captured", player = carrier, team = team }, { team = team })
end

local function send_home(flag: Flag)
	move(flag, nil, base(flag.team))
	hud.banner({ "flag_returned", team = flag.team }, { team = flag.team })
	try_capture(flag.team)
end

local function drop(player: Player)
	for _, team in game.teams do
		local flag = flag_of(team)
		if flag.carrier == player then
			move(flag, nil, game.ground(player.position))
			game.after("return", game.settings.return_after, team)
			hud.banner({ "flag_dropped", team = team }, { team = team })
		end
	end
end

function mode.on_match_start()
	state.flags = {}
	for _, team in game.teams do
		local entity = game.spawn("flag", base(team), { team = team })
		assert(entity, "the flag cannot be spawned")
		state.flags[team] = { team = team, entity = entity, is_home = true }
	end
	for _, team in game.teams do
		give_orders(team)
	end
	hud.column("captures", { variable = "captures" })
end

function mode.on_touch(player: Player?, entity: Entity)
	local team = entity.team
	if not player or not team or entity.name ~= "flag" then
		return
	end
	local flag = flag_of(team)
	if player.team ~= team and not flag.carrier then
		move(flag, player)
		hud.banner({ "flag_taken", player = player, team = team }, { team = player.team })
		try_capture(teams.other(team))
	elseif player.team == team and not flag.is_home and not flag.carrier then
		send_home(flag)
	end
end

function mode.on_enter(player: Player?, zone: Place)
	if player and zone.team and flag_of(teams.other(zone.team)).carrier == player then
		try_capture(zone.team)
	end
end

function mode.on_timer(_: string, team: Team)
	send_home(flag_of(team))
end

function mode.on_death(death: Death)
	drop(death.victim)
end

mode.on_leave = drop

function mode.on_choose_team(player: Player): Refusal?
	drop(player)
	return nil
end

return mode
