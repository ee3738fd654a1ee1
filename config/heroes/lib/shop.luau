--!strict
-- Money, and a menu that sells the weapons in the mode's `settings.shop`.

type Ware = { weapon: WeaponName, price: number }

local shop = {}

local function wares(): { Ware }
	return game.settings.shop
end

function shop.pay(player: Player, amount: number)
	player.vars.money = math.min(player.vars.money + amount, game.settings.pay.most)
end

-- Takes back all that a player has earned or bought.
function shop.start_over(player: Player)
	player.vars.money = game.settings.pay.start
	for _, ware in wares() do
		player:take_weapon(ware.weapon)
	end
end

local function obstacle(player: Player, ware: Ware): Refusal?
	if table.find(player.weapons, ware.weapon) then
		return game.refuse("owned")
	end
	return game.refuse_unless("too_poor", "money", player.vars.money, ">=", ware.price)
end

function shop.show(player: Player)
	local best = 0
	for _, ware in wares() do
		if table.find(player.weapons, ware.weapon) then
			best = math.max(best, ware.price)
		end
	end
	local choices: { Choice } = {}
	for _, ware in wares() do
		local choice: Choice = {
			name = ware.weapon,
			label = `weapon.{ware.weapon}.name`,
			detail = { "price", price = ware.price },
			locked = obstacle(player, ware),
			-- A bot buys only what is dearer than the best that it has.
			worth = math.max(ware.price - best, 0),
		}
		table.insert(choices, choice)
	end
	hud.menu("shop", { to = player, label = "shop", choices = choices })
end

function shop.sell(player: Player, weapon: string): Refusal?
	for _, ware in wares() do
		if ware.weapon == weapon then
			local refusal = obstacle(player, ware) or player:give_weapon(ware.weapon)
			if refusal then
				return refusal
			end
			shop.pay(player, -ware.price)
			shop.show(player)
		end
	end
	return nil
end

return shop
