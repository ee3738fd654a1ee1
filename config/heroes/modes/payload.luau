--!strict
-- Payload. The first team pushes a cart along the level's track, and the second wins if time runs out.

local handicaps = require("lib/handicaps")
local teams = require("lib/teams")

-- It is on its way to the track's point number `next`, which is at `goal`, and has come `travelled` metres.
type Cart = { next: number, goal: vector, travelled: number, checkpoints: number }

local ATTACKERS, DEFENDERS = game.teams[1], game.teams[2]
local SETTINGS = game.settings
local STEERING_SECONDS = 0.25

local mode: Hooks = { on_spawn = handicaps.apply }

local function track_length(): number
	local track, length = game.places("track"), 0
	for index = 2, #track do
		length += vector.magnitude(track[index].position - track[index - 1].position)
	end
	return length
end

local function count_near(team: Team): number
	local count, at = 0, state.entity.position
	for _, player in game.living(team) do
		if vector.magnitude(player.position - at) <= SETTINGS.radius then
			count += 1
		end
	end
	return count
end

local function give_orders(is_contested: boolean)
	local function mark(team: Team, goal: Goal, label: TextName)
		hud.marker("cart", {
			to = team,
			on = state.entity,
			team = ATTACKERS,
			icon = "cart",
			radius = SETTINGS.radius,
			goal = goal,
			label = if is_contested then "contested" else label,
		})
	end
	mark(ATTACKERS, "escort", "push_cart")
	mark(DEFENDERS, "hold", "stop_cart")
end

local function reach(cart: Cart)
	local track = game.places("track")
	local point, is_last = track[cart.next], cart.next == #track
	cart.next = math.min(cart.next + 1, #track)
	cart.goal = track[cart.next].position
	if is_last then
		game.award(ATTACKERS, 1)
		game.end_match(ATTACKERS)
	elseif point:has_tag("checkpoint") then
		cart.checkpoints += 1
		game.award(ATTACKERS, 1)
		game.add_time(SETTINGS.checkpoint_time)
		hud.banner({ "checkpoint", seconds = SETTINGS.checkpoint_time }, { team = ATTACKERS })
	end
end

function mode.on_match_start()
	local track = game.places("track")
	local entity = game.spawn("cart", track[1], { team = ATTACKERS })
	assert(entity, "the cart cannot be spawned")
	state.entity, state.velocity = entity, vector.zero
	state.cart = { next = 2, goal = track[2].position, travelled = 0, checkpoints = 0 }
	state.length = track_length()
	give_orders(false)
	hud.bar("progress", { variable = "progress", max = 100, team = ATTACKERS })
	game.every("steer", STEERING_SECONDS)
end

-- A few times a second, this counts who is at the cart and steers it.
function mode.on_timer()
	local cart: Cart, at: vector = state.cart, state.entity.position
	if vector.magnitude(cart.goal - at) < 0.05 then
		reach(cart)
	end
	local pushers, blockers = count_near(ATTACKERS), count_near(DEFENDERS)
	local speeds: { number } = SETTINGS.speeds
	local speed = if pushers > 0 and blockers == 0 then speeds[math.min(pushers, #speeds)] else 0
	local way = cart.goal - at
	speed = math.min(speed, vector.magnitude(way) / STEERING_SECONDS)
	state.velocity = vector.normalize(way) * speed
	if speed > 0 then
		state.entity:move_to(at, math.deg(math.atan2(-way.x, -way.z)))
	end
	cart.travelled += speed * STEERING_SECONDS
	game.vars.progress = math.min(math.round(100 * cart.travelled / state.length), 100)
	give_orders(pushers > 0 and blockers > 0)
end

-- This runs in every tick, so it reads no table of `state`, which would be copied.
function mode.on_tick(seconds: number)
	local velocity: vector = state.velocity
	if velocity ~= vector.zero then
		local entity: Entity = state.entity
		entity:move_to(entity.position + velocity * seconds)
	end
end

-- The match goes on for as long as an attacker stays at the cart.
function mode.on_time_limit()
	if count_near(ATTACKERS) > 0 then
		game.overtime(SETTINGS.overtime)
	else
		game.end_match(DEFENDERS)
	end
end

-- Both teams' spawns move up with each checkpoint.
function mode.choose_spawn(player: Player): vector?
	local spawn: Place? = teams.places("spawn", player.team)[state.cart.checkpoints + 1]
	return spawn and spawn.position + vector.create(math.random(-3, 3), 0, math.random(-1, 1))
end

return mode
