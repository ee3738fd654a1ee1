using System.Diagnostics;

namespace Gavel.Tests;

internal static class RestartTests
{
    public static void AfterAKillTheIntentIsLostAndThePlayerCarriesOn()
    {
        using var server = Server.Range("--fill", "2");
        using var client = server.Spawn();
        var (pawn, statuses, games) = (client.Pawn, new List<GavelStatus>(), 0);
        // The journal is written within a second, and the server shows nothing of that.
        ulong commands = client.Stats.Commands;
        client.Until(() => client.Stats.Commands > commands + 120);
        client.Until(() => client.Status == GavelStatus.Playing);
        client.StatusChanged += statuses.Add;
        client.NewGame += () => games++;
        server.Kill();
        var answer = client.Answer(client.ActAsync("Action.Pause.Open"));
        Check(answer.Lost && !answer.Accepted);
        Equal(string.Join(' ', statuses), "Waiting Resuming");
        Check(client.Close != null && client.FindEntity(pawn) != null);

        server.Start();
        client.Until(() => client.Status == GavelStatus.Playing);
        Equal((games, client.Pawn, client.Close), (1, pawn, null));
        Check(client.Answer(client.ActAsync("Action.Pause.Open")).Accepted);
    }

    public static void WithoutResumingAKillCloses()
    {
        using var server = Server.Range("--fill", "2");
        using var client = server.Spawn(new GavelOptions { Resume = false, Transport = GavelTransport.WebSocket });
        var closes = new List<string>();
        client.Closed += close => closes.Add(close.Reason);
        server.Kill();
        Check(client.Answer(client.ActAsync("Action.Pause.Open")).Lost);
        client.Until(() => client.Status == GavelStatus.Closed);
        client.Poll();
        Equal(string.Join(' ', closes), "connection_lost");
        Check(!client.Chat("hello"));
    }

    public static void TheSecretBringsACrashedGameBackToItsBody()
    {
        using var server = Server.Range("--fill", "2");
        using var crashing = Process.Start(new ProcessStartInfo(Environment.ProcessPath!, ["--play", server.Url]) { RedirectStandardOutput = true, RedirectStandardInput = true })!;
        string[] said = crashing.StandardOutput.ReadLineAsync().Finish()!.Split(' ');
        crashing.Kill();
        using var client = server.Spawn(new GavelOptions { Secret = said[0] });
        Equal($"{client.Player} {client.Pawn}", $"{said[1]} {said[2]}");
    }

    /// <summary>The process that is killed.</summary>
    internal static int Play(string url)
    {
        using var client = GavelClient.JoinAsync(url).Finish();
        client.Until(() => client.Hud.Alive && client.Match.Stage == GavelStage.Play);
        Console.WriteLine($"{client.Secret} {client.Player} {client.Pawn}");
        return Console.Read();
    }
}
