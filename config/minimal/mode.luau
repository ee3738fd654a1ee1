--!strict
local mode: Hooks = {}

function mode.on_death(death: Death)
	if death.killer and not death.betrayal then
		death.killer:award(1)
	end
end

return mode
