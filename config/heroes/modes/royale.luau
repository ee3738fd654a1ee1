--!strict
-- Battle royale. Squads loot and fight inside a storm that closes in, and the last one alive wins.

local soldiers = require("lib/soldiers")

type Circle = { centre: vector, radius: number }
type Stage = { wait: number, seconds: number, radius: number, damage: number }
-- In stage `number` the storm goes from one circle to the other.
type Storm = { number: number, from: Circle, to: Circle }

local SETTINGS = game.settings
local STAGES: { Stage } = SETTINGS.storms

local mode: Hooks = { on_join = soldiers.enlist, on_choose_class = soldiers.refuse_class }

local function any<T>(list: { T }): T
	return list[math.random(#list)]
end

local function scatter_loot()
	for _, point in game.places("loot") do
		game.spawn_weapon(any(SETTINGS.weapons), point)
		game.spawn_pickup(any(SETTINGS.supplies), point.position + vector.create(1, 0, 0))
	end
end

-- The next circle lies wholly inside this one.
local function begin_stage(number: number, from: Circle)
	local stage, angle = STAGES[number], math.random() * 2 * math.pi
	local shift = math.random() * (from.radius - stage.radius) / 2
	local centre = from.centre + vector.create(math.cos(angle), 0, math.sin(angle)) * shift
	state.storm = { number = number, from = from, to = { centre = centre, radius = stage.radius } }
	game.after("close", stage.wait)
	game.after("closed", stage.wait + stage.seconds)
	hud.timer("storm", { label = "storm_waits", seconds = stage.wait })
	hud.marker("safe", { at = centre, radius = stage.radius, label = "safe_zone" })
end

local function edge(storm: Storm): Circle
	local left = math.min((game.timer("closed") or 0) / STAGES[storm.number].seconds, 1)
	return {
		centre = storm.to.centre + (storm.from.centre - storm.to.centre) * left,
		radius = storm.to.radius + (storm.from.radius - storm.to.radius) * left,
	}
end

local function blow()
	local storm: Storm = state.storm
	local circle = edge(storm)
	hud.marker("edge", { at = circle.centre, radius = circle.radius, icon = "storm" })
	for _, player in game.living() do
		local way = player.position - circle.centre
		if vector.magnitude(vector.create(way.x, 0, way.z)) > circle.radius then
			player:damage(STAGES[storm.number].damage)
		end
	end
end

-- Gives a placing to each squad that has lost its last member, and ends the match at the last.
local function count_squads()
	local alive: { Team }, out: { Team } = {}, {}
	for _, team in game.teams do
		if #game.living(team) > 0 then
			table.insert(alive, team)
		elseif state.squads[team] then
			table.insert(out, team)
		end
	end
	local function place(team: Team, placing: number)
		game.set_points(team, #game.teams + 1 - placing)
		for _, player in state.squads[team] or {} do
			if player.exists then
				player.vars.placing = placing
			end
		end
		state.squads[team] = nil
	end
	for _, team in out do
		place(team, #alive + 1)
		hud.banner({ "squad_out", team = team, placing = #alive + 1 }, { team = team })
	end
	game.vars.squads_left = #alive
	if #out > 0 and #alive <= 1 then
		local winner: Team? = alive[1]
		if winner then
			place(winner, 1)
		end
		game.end_match(winner)
	end
end

function mode.on_match_start()
	local island = game.place("island")
	state.squads, state.first_drop = {}, math.random(#game.places("drop"))
	scatter_loot()
	begin_stage(1, { centre = island.position, radius = island.radius })
	game.every("blow", 1)
	hud.counter("squads", { variable = "squads_left" })
	hud.column("placing", { variable = "placing" })
end

function mode.on_timer(name: string)
	local storm: Storm = state.storm
	if name == "blow" then
		blow()
		count_squads()
	elseif name == "close" then
		hud.timer("storm", { label = "storm_closes", seconds = STAGES[storm.number].seconds })
		hud.marker("safe", { at = storm.to.centre, radius = storm.to.radius, label = "safe_zone", goal = "go" })
	elseif storm.number < #STAGES then
		begin_stage(storm.number + 1, storm.to)
	end
end

function mode.may_respawn(player: Player): Refusal?
	if player.vars.has_dropped then
		return game.refuse("no_second_life")
	end
	return if game.time > SETTINGS.drop_time then game.refuse("too_late") else nil
end

-- A squad lands together, and each squad somewhere else.
function mode.choose_spawn(player: Player): vector?
	local drops, squad = game.places("drop"), table.find(game.teams, player.team :: Team) or 1
	local drop = drops[(state.first_drop + squad) % #drops + 1]
	return drop.position + vector.create(1.5 * #game.living(player.team), 0, 0)
end

function mode.on_spawn(player: Player)
	player:take_weapon("revolver")
	player.vars.has_dropped = true
	state.squads[player.team] = state.squads[player.team] or {}
	table.insert(state.squads[player.team], player)
	count_squads()
end

function mode.on_choose_team(player: Player): Refusal?
	return if player.vars.has_dropped then game.refuse("no_second_life") else nil
end

mode.on_death = count_squads
mode.on_leave = count_squads

return mode
