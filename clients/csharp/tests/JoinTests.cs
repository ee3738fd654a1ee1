using System.Net;
using System.Net.Sockets;
using System.Runtime.CompilerServices;

namespace Gavel.Tests;

internal static class JoinTests
{
    public static void TheFirstPollTellsOfTheGameAndOfAllInView()
    {
        using var server = Server.Range("--fill", "2");
        using var first = server.Spawn();
        using var client = server.Join(new GavelOptions { Spectator = true });
        var (told, thread) = (new List<string>(), Environment.CurrentManagedThreadId);
        client.StatusChanged += status => told.Add($"{status}");
        client.NewGame += () => told.Add($"{client.Match.Game} on {client.Match.LevelName}, {Environment.CurrentManagedThreadId == thread}");
        client.Entered += entity => told.Add($"{entity.Id}");
        client.Poll();
        Equal(string.Join('/', told), string.Join('/', ["Playing", "range on level, True", .. client.Entities.Select(it => $"{it.Id}")]));
        Equal(client.Match.LevelHash.Length, 32);
        Equal(client.GetLevelTriangles().Length, 36);
        Equal(client.GetLevelTriangles().Max(it => it.X), 12f);
        client.Until(() => client.Camera.Mode == GavelCameraMode.Following);
        Equal(client.FindEntity(client.Camera.Entity)?.Kind, GavelEntityKind.Character);
    }

    public static void EitherTransportPlays()
    {
        using var server = Server.Range("--fill", "2");
        foreach (var transport in new[] { GavelTransport.Quic, GavelTransport.WebSocket })
        {
            using var client = server.Spawn(new GavelOptions { Transport = transport });
            Equal(client.Transport, transport);
            Check(client.Answer(client.ActAsync("Action.Pause.Open")).Accepted);
            client.Until(() => client.Hud.Menu == "pause" && client.RoundTrip >= 0);
        }
    }

    public static void ARefusedJoinThrowsItsReasonAndASentence()
    {
        using var server = Server.Range();
        var close = Throws<GavelJoinException>(() => server.Join(new GavelOptions { Class = "wizard" })).Close;
        Equal((close.Reason, close.Sentence.Text), ("unknown_class", "This game has no such class to play."));
        var german = new GavelTranslator(new Dictionary<string, string> { ["close.unknown_class"] = "Die Klasse gibt es nicht." });
        Equal(german.Translate(close.Sentence), "Die Klasse gibt es nicht.");
        Equal(Throws<GavelException>(() => server.Join(new GavelOptions { Secret = "guess" })).Error, GavelError.Argument);
        Check(Throws<GavelJoinException>(() => GavelClient.JoinAsync("no address").Finish()).Close.Sentence.Text != "");
    }

    public static void AHandlerThatThrowsLosesNoOtherEvent()
    {
        using var server = Server.Range("--fill", "2");
        using var witness = server.Spawn();
        using var client = GavelClient.JoinAsync(server.Url).Finish();
        bool isTold = false;
        client.StatusChanged += _ => throw new FormatException();
        client.NewGame += () => isTold = true;
        Throws<FormatException>(client.Poll);
        Check(isTold);
        client.Poll();
    }

    public static void AJoinCanBeCancelled()
    {
        using var silent = new TcpListener(IPAddress.Loopback, 0);
        using var cancellation = new CancellationTokenSource();
        silent.Start();
        var joining = GavelClient.JoinAsync($"http://{silent.LocalEndpoint}", null, cancellation.Token);
        using var connection = silent.AcceptSocketAsync().Finish();
        cancellation.Cancel();
        Throws<OperationCanceledException>(() => joining.Finish());
        Check(joining.IsCanceled);
    }

    public static void DisposingLeavesAndAnswersWhatIsAwaited()
    {
        using var server = Server.Range("--fill", "2");
        using var witness = server.Spawn();
        var client = server.Spawn(new GavelOptions { Name = "leaver" });
        var (player, pawn, answer) = (client.Player, client.Pawn, client.ActAsync("Action.Pause.Open"));
        witness.Until(() => witness.FindEntity(pawn) != null);
        var left = new List<int>();
        witness.Left += left.Add;
        client.Dispose();
        client.Dispose();
        Check(answer.IsCompleted && answer.Result.Lost && client.ActAsync("Action.Pause.Open").Result.Lost);
        Throws<ObjectDisposedException>(client.Poll);
        Throws<ObjectDisposedException>(() => client.GetPanel(GavelPanel.Hud));
        Equal(client.FindPlayer(player)?.Name, "leaver");
        witness.Until(() => witness.FindPlayer(player) == null && left.Contains(pawn));
    }

    public static void AForgottenClientIsFinalised()
    {
        using var server = Server.Range("--fill", "2");
        using var witness = server.Spawn();
        int player = JoinAndForget(server, witness);
        witness.Until(() =>
        {
            GC.Collect();
            return witness.FindPlayer(player) == null;
        });
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int JoinAndForget(Server server, GavelClient witness)
    {
        var client = server.Join();
        witness.Until(() => witness.FindPlayer(client.Player) != null);
        return client.Player;
    }
}
