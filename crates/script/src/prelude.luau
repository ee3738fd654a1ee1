--!strict
-- Builds the globals that a script sees. Anything that is not listed here does not exist for it.
-- The VM counts calls and turns of loops, so a built-in whose work grows with its arguments pays
-- for that work first.

type Native = {
	charge: (steps: number) -> (),
	math: { [string]: (...number) -> number },
	members: number,
	max_text: number,
	ops: { [string]: number },
}
type Host = (op: number, ...any) -> ...any

local native: Native = ...
local charge, ops, MAX_TEXT = native.charge, native.ops, native.max_text
-- Rust's side of the call that is under way.
local host: Host

local function stub(op: number): (...any) -> ...any
	return function(...: any): ...any
		return host(op, ...)
	end
end

-- Pays for copying or scanning so many bytes or entries.
local function scan(size: number)
	if not (size <= 16) then
		charge(size / 16)
	end
end

local function fits(bytes: number)
	if not (bytes <= MAX_TEXT) then
		error(`a string may have at most {MAX_TEXT} bytes`, 0)
	end
	scan(bytes)
end

local function text(value: any): any
	if type(value) == "string" then
		fits(#value)
	end
	return value
end

local function has_an_address(value: any): boolean
	return type(value) == "table" or type(value) == "function"
end

local function to_text(value: any): string
	local metatable = type(value) == "table" and getmetatable(value)
	if has_an_address(value) and not (type(metatable) == "table" and metatable.__tostring) then
		return type(value)
	end
	return tostring(value)
end

local function key(value: any): any
	if has_an_address(value) then
		error(`a {type(value)} cannot be a key, as the order of such keys differs between servers`, 0)
	end
	return value
end

local function copy(from: any, names: { string }): { [string]: any }
	local to = {}
	for _, name in names do
		to[name] = from[name]
	end
	return to
end

-- Has each of these pay for the length of its first argument.
local function paying(to: { [string]: any }, from: any, names: { string })
	for _, name in names do
		local run = from[name]
		to[name] = function(first: any, ...: any): ...any
			scan(if type(first) == "string" or type(first) == "table" then rawlen(first) else 0)
			return run(first, ...)
		end
	end
end

local strings = copy(string, { "char", "len" })
paying(strings, string, { "byte", "lower", "reverse", "sub", "upper" })

function strings.find(whole: string, part: string, from: number?): (number?, number?)
	scan(string.len(whole) * string.len(part))
	local first, last = string.find(whole, part, from, true)
	return first, last
end

function strings.split(whole: string, separator: string?): { string }
	scan(string.len(whole) * (4 + string.len(separator or ",")))
	return string.split(whole, separator)
end

function strings.rep(part: string, times: number): string
	fits(math.max(string.len(part), 1) * times)
	return string.rep(part, times)
end

function strings.format(format: string, ...: any): string
	local values, bytes = table.pack(...), string.len(format)
	for index = 1, values.n do
		if has_an_address(values[index]) then
			values[index] = to_text(values[index])
		end
		bytes += if type(values[index]) == "string" then #values[index] else 0
	end
	fits(bytes)
	return text((string.format :: any)(format, table.unpack(values, 1, values.n)))
end

local tables = copy(table, { "freeze", "isfrozen", "pack" })
paying(tables, table, { "find", "remove" })

function tables.insert(list: { any }, ...: any)
	scan(if select("#", ...) > 1 then rawlen(list) else 0);
	(table.insert :: any)(list, ...)
end

function tables.clear(all: any)
	for name in all do
		all[name] = nil
	end
end

function tables.clone(all: any): any
	for _ in next, all do
	end
	return table.clone(all)
end

function tables.concat(list: { any }, separator: string?, from: number?, to: number?): string
	local bytes = 0
	for index = from or 1, to or #list do
		bytes += string.len(list[index]) + string.len(separator or "")
	end
	fits(bytes)
	return text(table.concat(list, separator, from, to))
end

function tables.create(count: number, value: any): { any }
	scan(count)
	return table.create(count, value)
end

function tables.sort(list: { any }, is_before: ((any, any) -> boolean)?)
	table.sort(list, is_before or function(a: any, b: any): boolean
		return a < b
	end)
end

function tables.unpack(list: { any }, first: number?, last: number?): ...any
	scan((last or rawlen(list)) - (first or 1))
	return table.unpack(list, first, last)
end

local maths = copy(math, {
	"abs", "ceil", "clamp", "deg", "floor", "fmod", "huge", "max", "min", "modf", "pi", "rad", "round", "sign", "sqrt",
})
for name, run in native.math do
	maths[name] = run
end
maths.random = stub(ops.random)

function maths.lerp(from: number, to: number, share: number): number
	return from + (to - from) * share
end

-- These are written out, as a C++ compiler may fuse a multiplication with an addition.
local vectors = copy(vector, { "abs", "ceil", "clamp", "create", "floor", "max", "min", "one", "sign", "zero" })

function vectors.dot(a: vector, b: vector): number
	return a.x * b.x + a.y * b.y + a.z * b.z
end

function vectors.cross(a: vector, b: vector): vector
	return vector.create(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
end

function vectors.magnitude(a: vector): number
	return math.sqrt(a.x * a.x + a.y * a.y + a.z * a.z)
end

function vectors.normalize(a: vector): vector
	local length = vectors.magnitude(a)
	return if length > 0 then a / length else a
end

function vectors.lerp(from: vector, to: vector, share: number): vector
	return from + (to - from) * share
end

local globals = copy(_G, {
	"assert", "error", "getmetatable", "ipairs", "next", "rawequal", "rawget", "rawlen", "select",
	"setmetatable", "type", "typeof",
})
paying(globals, _G, { "tonumber" })
function globals.pairs(all: any): (any, any, nil)
	return next, if type(all) == "userdata" then host(ops.entries, all) else all, nil
end
globals.bit32 = table.clone(bit32)
globals.math, globals.string, globals.table, globals.vector = maths, strings, tables, vectors
globals.tostring, globals.unpack = to_text, tables.unpack
globals.require = stub(ops.require)

function globals.print(...: any)
	local values = table.pack(...)
	for index = 1, values.n do
		values[index] = to_text(values[index])
	end
	values.n = nil :: any
	host(ops.print, tables.concat(values, " "))
end

-- The source is rewritten to call these.
globals.__gavel_key, globals.__gavel_text = key, text
function globals.__gavel_pow(base: any, power: any): any
	return maths.pow(base, power)
end

local stubs = {}
for op = 1, native.members do
	stubs[op] = stub(op - 1)
end

return {
	globals = globals,
	stubs = stubs,
	string_metatable = { __index = strings },
	handle_metatable = {
		__index = stub(ops.get),
		__newindex = stub(ops.set),
		__tostring = stub(ops.describe),
		__iter = function(handle: any): (any, any)
			return next, host(ops.entries, handle)
		end,
	},
	run = function(new_host: Host, run: (...any) -> any, ...: any): any
		host = new_host
		return (run(...))
	end,
}
