--!strict
-- Payload. The first team pushes a cart along the level's track, and the second wins if time runs out.

local teams = require("lib/teams")

-- It is on its way to the track's point number `next`, and has come `travelled` metres.
type Cart = { entity: Entity, next: number, travelled: number, speed: number, checkpoints: number }

local ATTACKERS, DEFENDERS = game.teams[1], game.teams[2]
local SETTINGS = game.settings

local mode: Hooks = {}

local function track_length(): number
	local track, length = game.places("track"), 0
	for index = 2, #track do
		length += vector.magnitude(track[index].position - track[index - 1].position)
	end
	return length
end

local function count_near(cart: Cart, team: Team): number
	local count, at = 0, cart.entity.position
	for _, player in game.living(team) do
		if vector.magnitude(player.position - at) <= SETTINGS.radius then
			count += 1
		end
	end
	return count
end

local function give_orders(cart: Cart, is_contested: boolean)
	local function mark(team: Team, goal: Goal, label: TextName)
		hud.marker("cart", {
			to = team,
			on = cart.entity,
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

local function reach(cart: Cart, point: Place, is_last: boolean)
	cart.next += 1
	if is_last then
		game.vars.progress = 100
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
	local entity = game.spawn("cart", game.places("track")[1], { team = ATTACKERS })
	assert(entity, "the cart cannot be spawned")
	state.cart = { entity = entity, next = 2, travelled = 0, speed = 0, checkpoints = 0 }
	state.length = track_length()
	give_orders(state.cart, false)
	hud.bar("progress", { variable = "progress", max = 100, team = ATTACKERS })
	game.every("count", 0.25)
end

-- Who is at the cart is counted a few times a second, and the cart moves in every tick.
function mode.on_timer()
	local cart: Cart = state.cart
	local pushers, blockers = count_near(cart, ATTACKERS), count_near(cart, DEFENDERS)
	local speeds: { number } = SETTINGS.speeds
	cart.speed = if pushers > 0 and blockers == 0 then speeds[math.min(pushers, #speeds)] else 0
	give_orders(cart, pushers > 0 and blockers > 0)
	game.vars.progress = math.floor(100 * cart.travelled / state.length)
end

function mode.on_tick(seconds: number)
	local cart: Cart = state.cart
	if cart.speed == 0 then
		return
	end
	local track = game.places("track")
	local point, at = track[math.min(cart.next, #track)], cart.entity.position
	local way = point.position - at
	local step = math.min(cart.speed * seconds, vector.magnitude(way))
	cart.entity:move_to(at + vector.normalize(way) * step, math.deg(math.atan2(-way.x, -way.z)))
	cart.travelled += step
	if vector.magnitude(way) - step < 0.05 then
		reach(cart, point, cart.next >= #track)
	end
end

-- The match goes on for as long as an attacker stays at the cart.
function mode.on_time_limit()
	if count_near(state.cart, ATTACKERS) > 0 then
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
