--!strict
-- Bomb defusal, in rounds. One team plants a bomb at a site, and the other must stop or defuse it.

local shop = require("lib/shop")
local soldiers = require("lib/soldiers")

-- `target` is the site that the attackers' bots go for.
type Bomb = { entity: Entity, target: Place, carrier: Player?, is_planted: boolean }

local PAY = game.settings.pay

local mode: Hooks = { on_join = soldiers.enlist, on_choose_class = soldiers.refuse_class }

local function sides(): (Team, Team)
	return game.team_on(game.teams[1]), game.team_on(game.teams[2])
end

local function hand_over(carrier: Player?, at: vector?)
	local bomb: Bomb, attackers = state.bomb, sides()
	bomb.carrier = carrier
	for _, site in game.places("site") do
		hud.hide(`plant_{site.name}`)
		if carrier then
			local weight = if site == bomb.target then 100 else 0
			local hold = game.settings.plant
			hud.marker(`plant_{site.name}`, { to = carrier, at = site, goal = "use", weight = weight, prompt = "plant", hold = hold })
		end
	end
	if carrier then
		bomb.entity:attach(carrier, vector.create(0, 1, 0.4))
		hud.marker("bomb", { to = attackers, on = bomb.entity, icon = "bomb", goal = "escort", radius = 7, label = "escort_bomb" })
	elseif at then
		bomb.entity:teleport(game.ground(at))
		hud.marker("bomb", { to = attackers, on = bomb.entity, icon = "bomb", goal = "take", label = "take_bomb" })
	end
end

local function plant(player: Player)
	local bomb: Bomb, attackers, defenders = state.bomb, sides()
	hand_over(nil, player.position)
	bomb.is_planted = true
	hud.marker("bomb", { to = attackers, on = bomb.entity, icon = "bomb", goal = "defend", label = "guard_bomb" })
	local hold = game.settings.defuse
	hud.marker("defuse", { to = defenders, on = bomb.entity, icon = "bomb", goal = "use", weight = 100, prompt = "defuse", hold = hold })
	hud.timer("fuse", { label = "fuse", seconds = game.settings.fuse })
	hud.banner("bomb_planted", { team = attackers })
	game.after("fuse", game.settings.fuse)
end

local function count_the_living()
	local bomb: Bomb, attackers, defenders = state.bomb, sides()
	if game.round.stage ~= "live" then
		return
	elseif #game.living(defenders) == 0 then
		game.end_round(attackers)
	elseif #game.living(attackers) == 0 and not bomb.is_planted then
		game.end_round(defenders)
	end
end

-- Call it when a player dies or leaves.
local function lose(player: Player)
	if state.bomb.carrier == player then
		hand_over(nil, player.position)
	end
	count_the_living()
end

function mode.on_round_start()
	local sites, attackers, defenders = game.places("site"), sides()
	local entity = game.spawn("bomb", game.place("bomb"), { team = attackers })
	assert(entity, "the bomb cannot be spawned")
	state.bomb = { entity = entity, target = sites[math.random(#sites)], is_planted = false }
	hand_over(nil, entity.position)
	if state.attackers ~= attackers then
		state.attackers, state.half = attackers, (state.half or 0) + 1
	end
	for _, site in sites do
		hud.marker(site.name, { to = attackers, at = site, icon = site.name, label = "site" })
		hud.marker(site.name, { to = defenders, at = site, icon = site.name, label = "site", goal = "defend" })
	end
	hud.banner("attack", { to = attackers, team = attackers })
	hud.banner("defend", { to = defenders, team = defenders })
	hud.counter("wallet", { variable = "money" })
	hud.column("money", { variable = "money" })
end

function mode.on_spawn(player: Player)
	local half: number = state.half
	if player.vars.half ~= half then
		player.vars.half = half
		shop.start_over(player)
	end
	if game.round.stage == "freeze" then
		shop.show(player)
	end
end

function mode.on_choose(player: Player, _: string, choice: string): Refusal?
	return shop.sell(player, choice)
end

function mode.on_freeze_end()
	hud.hide("shop")
	local attackers = game.living((sides()))
	if #attackers > 0 and not state.bomb.carrier then
		hand_over(attackers[math.random(#attackers)])
	end
	count_the_living()
end

function mode.on_touch(player: Player?, entity: Entity)
	local bomb: Bomb = state.bomb
	if player and entity == bomb.entity and player.team == entity.team and not (bomb.carrier or bomb.is_planted) then
		hand_over(player)
	end
end

function mode.on_use(player: Player, name: string): Refusal?
	shop.pay(player, PAY.bomb)
	if name == "defuse" then
		return game.end_round(player.team)
	end
	plant(player)
	return nil
end

function mode.on_timer()
	game.cue("explosion", state.bomb.entity.position)
	game.end_round((sides()))
end

function mode.on_time_limit()
	local fuse, _, defenders = game.timer("fuse"), sides()
	if fuse then
		game.overtime(fuse + 1)
	else
		game.end_round(defenders)
	end
end

function mode.on_round_end(winner: Winner?)
	game.cancel("fuse")
	for _, name in { "fuse", "defuse" } do
		hud.hide(name)
	end
	state.bomb.is_planted = true
	hand_over(nil, nil)
	for _, player in game.players() do
		shop.pay(player, if player.team == winner then PAY.win else PAY.loss)
	end
end

function mode.on_death(death: Death)
	if death.killer and not death.betrayal then
		shop.pay(death.killer, PAY.kill)
	end
	lose(death.victim)
end

mode.on_leave = lose

function mode.on_choose_team(player: Player): Refusal?
	player:kill()
	return nil
end

return mode
