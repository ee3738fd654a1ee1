// Capture the flag from above, in a terminal. Start `gavel serve --game heroes --mode ctf --fill 6`, then `dotnet run [URL]`.
using System.Collections.Concurrent;
using Gavel;

const int Width = 78, Height = 19; // A cell is half a metre wide and a metre high.
const string Help = "wasd: walk  space: fire at a foe  r: reload  1: missile  e: respawn  q: quit";
var sprites = new Dictionary<string, string>
{
    ["flag"] = "|>",
    ["health"] = "<3",
    ["ammo"] = "==",
    ["mana"] = "**",
    ["turret"] = "T=",
    ["wolf"] = "m^",
    ["mine"] = "()",
    ["brute"] = "B#",
    ["ranger"] = "R)",
    ["trooper"] = "T^",
    ["phantom"] = "P~",
    ["shaman"] = "SY",
    ["engineer"] = "E&",
};
var controls = new Dictionary<char, GavelControl>
{
    ['w'] = GavelControl.Forward,
    ['a'] = GavelControl.Left,
    ['s'] = GavelControl.Back,
    ['d'] = GavelControl.Right,
    [' '] = GavelControl.Fire,
    ['r'] = GavelControl.Reload,
    ['1'] = GavelControl.Ability1,
    ['e'] = GavelControl.Confirm,
};

GavelClient client;
try { client = await GavelClient.JoinAsync(args.FirstOrDefault() ?? "http://localhost:7780", new GavelOptions { Name = "Ada", Class = "trooper" }); }
catch (GavelJoinException failure) { Console.Error.WriteLine(failure.Close.Sentence); return 1; }
using var leaveAtTheEnd = client;
client.TopDown = true;

var (walls, news) = (new HashSet<(int, int)>(), "");
client.NewGame += () => walls = [.. client.GetLevelTriangles().Chunk(3).Where(it => it.Any(corner => corner.Y > 0.5)).SelectMany(Outline)];
client.Refused += refusal => news = refusal.Text;
client.Closed += close => Console.Error.WriteLine(close.Sentence);
client.Happened += it => news = it.Kind == GavelEventKind.Died ? $"{client.FindPlayer(it.Player)?.Name} is down" : news;

var keys = new ConcurrentQueue<int>();
_ = Task.Run(() =>
{
    for (int key = 0; key != -1;) keys.Enqueue(key = Console.IsInputRedirected ? Console.Read() : Console.ReadKey(true).KeyChar);
});
var heldUntil = controls.Keys.ToDictionary(key => key, _ => 0); // A terminal never says that a key came up.
for (int frame = 0; client.Status != GavelStatus.Closed; frame++, Thread.Sleep(16))
{
    if (keys.TryDequeue(out int key) && key is 'q' or -1) return 0;
    if (controls.ContainsKey((char)key)) heldUntil[(char)key] = frame + 15;
    foreach (var (bound, control) in controls) client.SetControl(control, frame < heldUntil[bound]);
    var eye = client.Camera.Position;
    var foes = client.Entities.Where(it => it.Kind == GavelEntityKind.Character && !it.Ally && it.Id != client.Pawn && it.Health > 0);
    foreach (var foe in foes.OrderBy(it => double.Hypot(it.Position.X - eye.X, it.Position.Z - eye.Z)).Take(1))
        client.AimAt(new GavelVec3(foe.Position.X, foe.Position.Y + foe.Extent.Y / 2, foe.Position.Z));
    client.Poll();
    if (frame % (Console.IsOutputRedirected ? 30 : 3) == 0) Draw();
}
return 1;

void Draw()
{
    var (left, top) = Cell(client.Camera.Position);
    (left, top) = (left - Width / 2, top - Height / 2);
    var cells = new Dictionary<(int, int), string>();
    foreach (var it in client.Entities.OrderBy(it => it.Id == client.Pawn))
    {
        var (x, z) = Cell(it.Position);
        string sprite = it.Id == client.Pawn ? "@@" : it.Stance == "dead" ? "x_" : sprites.GetValueOrDefault(it.DefinitionName, it.Kind == GavelEntityKind.Character ? "o/" : "..");
        for (int i = 0; i < 2; i++) cells[(x + i, z)] = Code(it.TeamName switch { "red" => "91m", "blue" => "94m", _ => "93m" }) + sprite[i] + Code("0m");
    }
    var map = Enumerable.Range(top, Height).Select(z => string.Concat(Enumerable.Range(left, Width).Select(x => cells.GetValueOrDefault((x, z), walls.Contains((x, z)) ? "#" : " "))));
    var (health, gun) = (client.Hud.Bars.FirstOrDefault(it => it.Name == "health"), client.Hud.Weapons.FirstOrDefault(it => it.Held));
    string status = $"{client.Status} on {client.Match.LevelName} at {client.Camera.Position} | {string.Join(':', client.Match.Teams.Select(it => it.Points))}"
        + $" | health {health.Value:0} | ammo {gun.Magazine}/{gun.MagazineSize}";
    string banner = client.Widgets.FirstOrDefault(it => it.Kind == "banner").Label.Text.Text;
    Console.Write(Code("H") + string.Concat(map.Concat([Plain(status), Plain(banner), Plain(news), Help]).Select(line => line + Code("K") + "\n")) + Code("J"));
}

static (int X, int Z) Cell(GavelVec3 at) => ((int)MathF.Floor(at.X * 2 + 0.01f), (int)MathF.Floor(at.Z + 0.01f));
static string Code(string code) => Console.IsOutputRedirected ? "" : "\u001b[" + code;
static string Plain(string text) => string.Concat(text.Where(it => !char.IsControl(it))); // Names are chosen by players.
static IEnumerable<(int, int)> Outline(GavelVec3[] corners) =>
    from edge in corners.Zip([corners[1], corners[2], corners[0]])
    from step in Enumerable.Range(0, 200)
    select Cell(new GavelVec3(float.Lerp(edge.First.X, edge.Second.X, step / 200f), 0, float.Lerp(edge.First.Z, edge.Second.Z, step / 200f)));
