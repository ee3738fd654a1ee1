-- Whoever wins: a team, or in a mode with no teams a player.
export type Winner = Team | Player
-- A player stands for its body wherever one is wanted.
export type Body = Player | Entity
export type Position = vector | Place
export type Viewers = "all" | Team | Player
-- A text's name, or a table of one and the values of its placeholders: { "taken", player = thief }.
-- A value is a number, a player, a team or another text's name.
export type Label = TextName | { [any]: any }
export type Comparison = "<" | "<=" | "==" | "~=" | ">=" | ">"
export type Term = { name: string, have: number, op: Comparison, want: number }
export type Refusal = { message: string, kind: string, name: string, reason: string?, terms: { Term } }
export type Round = { number: number, stage: "freeze" | "live" | "over", swapped: boolean, overtime: boolean }
-- `victim` and `attacker` are the players, if any, whose bodies `body` and `source` are.
-- `cause` is the name of the weapon, the ability or the effect, or a word such as "fall".
export type Hit = {
	victim: Player?,
	body: Entity,
	attacker: Player?,
	source: Entity?,
	amount: number,
	cause: string,
	headshot: boolean,
}
-- `killer` is another player who is to blame, and `betrayal` says that it is on the victim's team.
export type Death = {
	victim: Player,
	killer: Player?,
	killer_team: Team?,
	betrayal: boolean,
	suicide: boolean,
	assists: { Player },
	cause: string,
}
export type Request = { subject: number, detail: number, target: Entity? }
export type RayHit = { position: vector, entity: Entity?, prop: PropName? }
export type SpawnOptions = { facing: number?, team: Team?, owner: Player? }
export type Query = { near: Position?, radius: number?, team: Team?, tag: TagName?, kind: EntityKind?, name: string? }
-- `to` is who sees it, by default all. `team` gives it that team's colour, and `icon` names a picture.
-- It goes after `seconds`, and otherwise lasts until it is hidden or the round ends.
export type WidgetOptions = { to: Viewers?, label: Label?, team: Team?, icon: string?, seconds: number? }
-- It is `at` a place or at a `prop`, or follows what it is `on`. `radius` is how near one must be, by default a zone's own.
-- Bots share themselves among goals by `weight`. A use takes `hold` seconds.
export type MarkerOptions = {
	to: Viewers?, label: Label?, team: Team?, icon: string?, seconds: number?,
	at: Position?, on: Body?, prop: PropName?, radius: number?, goal: Goal?, weight: number?, prompt: Label?, hold: number?,
}
-- A `variable` is the room's, or that of each viewer's own team or player.
export type CounterOptions = {
	to: Viewers?, label: Label?, team: Team?, icon: string?, seconds: number?,
	value: number?, variable: VariableName?,
}
export type BarOptions = {
	to: Viewers?, label: Label?, team: Team?, icon: string?, seconds: number?,
	value: number?, variable: VariableName?, max: number?,
}
export type TimerOptions = { to: Viewers?, label: Label?, team: Team?, icon: string?, seconds: number }
export type ColumnOptions = { to: Viewers?, label: Label?, seconds: number?, variable: VariableName }
-- `locked` says why it cannot be chosen. Bots take the open choice that is `worth` most, if above 0.
export type Choice = { name: string, label: Label, detail: Label?, locked: Refusal?, worth: number? }
export type MenuOptions = { to: Viewers?, label: Label?, team: Team?, icon: string?, seconds: number?, choices: { Choice } }
