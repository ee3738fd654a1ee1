--!strict
-- Gun game. Kills earn the next weapon of a ladder, and the first player to finish it wins.
-- A player's points are its steps up the ladder.

local soldiers = require("lib/soldiers")

local LADDER: { WeaponName } = game.settings.ladder
local KILLS: number = game.settings.kills_per_weapon
-- The last weapon needs only one kill.
local STEPS = (#LADDER - 1) * KILLS + 1

local mode: Hooks = { on_join = soldiers.enlist, on_choose_class = soldiers.refuse_class }

local function weapon_of(player: Player): WeaponName
	return LADDER[math.clamp(player.points // KILLS + 1, 1, #LADDER)]
end

-- Leaves a player its weapon, with all its spare rounds, and the knife.
local function arm(player: Player)
	local earned = weapon_of(player)
	for _, weapon in player.weapons do
		if weapon ~= earned and weapon ~= "knife" then
			player:take_weapon(weapon)
		end
	end
	-- The last new weapon is the one in hand.
	player:give_weapon("knife")
	player:give_weapon(earned)
	hud.bar("ladder", { to = player, label = "ladder", value = player.points, max = STEPS })
end

local function promote(player: Player)
	local before = weapon_of(player)
	player:award(1)
	local weapon = weapon_of(player)
	if player.points >= STEPS then
		game.end_match(player)
	elseif weapon == LADDER[#LADDER] and weapon ~= before then
		hud.banner({ "last_weapon", player = player })
	elseif weapon ~= before then
		hud.banner({ "promoted", weapon = `weapon.{weapon}.name` }, { to = player })
	end
	arm(player)
end

local function demote(player: Player)
	player:set_points(math.max(player.points - 1, 0))
end

function mode.on_match_start()
	game.every("resupply", 5)
end

mode.on_spawn = arm

function mode.on_timer()
	for _, player in game.living() do
		player:give_weapon(weapon_of(player))
	end
end

function mode.on_death(death: Death)
	local killer, victim = death.killer, death.victim
	for _, dropped in game.find({ kind = "weapon" }) do
		dropped:remove()
	end
	if death.suicide then
		demote(victim)
	elseif killer and killer.exists then
		if death.cause == "knife" then
			demote(victim)
			hud.banner({ "demoted", player = killer }, { to = victim })
		end
		if death.cause == weapon_of(killer) or weapon_of(killer) ~= LADDER[#LADDER] then
			promote(killer)
		end
	end
end

function mode.on_collect(_: Player, thing: Entity): Refusal?
	return if thing.kind == "weapon" then game.refuse("ladder_only") else nil
end

return mode
