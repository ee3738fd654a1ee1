using System.Diagnostics;
using System.Text.Json;

namespace Gavel.Tests;

/// <summary>The real server, on free ports of loopback.</summary>
internal sealed class Server : IDisposable
{
    private readonly string[] _flags;
    private readonly DirectoryInfo _data = Directory.CreateTempSubdirectory("gavel");
    private Process? _process;
    private string _http = "127.0.0.1:0";

    public Server(params string[] flags)
    {
        _flags = flags;
        Start();
    }

    public string Url => $"http://{_http}";

    /// <summary>The C example's shooting range: a bare floor.</summary>
    public static Server Range(params string[] flags) => new(["--game", Given("GAVEL_RANGE"), .. flags]);

    public static Server Heroes() => new("--game", "heroes", "--mode", "ctf", "--fill", "6");

    /// <summary>After a kill it has the same URL and data, and another UDP port.</summary>
    public void Start()
    {
        string[] flags = ["serve", "--listen", "127.0.0.1:0", "--http", _http, "--data-dir", _data.FullName, "--log-format", "json", "--no-cache", .. _flags];
        _process = Process.Start(new ProcessStartInfo(Given("GAVEL"), flags) { RedirectStandardError = true })!;
        var (listening, log) = (new TaskCompletionSource<string>(), "");
        _process.ErrorDataReceived += (_, line) =>
        {
            log = line.Data ?? log;
            _ = line.Data == null
                ? listening.TrySetException(new InvalidOperationException($"the server ended: {log}"))
                : log.Contains("\"listening\"", StringComparison.Ordinal) && listening.TrySetResult(log);
        };
        _process.BeginErrorReadLine();
        var said = JsonElement.Parse(listening.Task.Finish());
        _http = (said.TryGetProperty("fields", out var fields) ? fields : said).GetProperty("http").GetString()!;
    }

    /// <summary>With SIGKILL.</summary>
    public void Kill()
    {
        _process?.Kill();
        _process?.WaitForExit();
        _process?.Dispose();
        _process = null;
    }

    public GavelClient Join(GavelOptions? options = null) => GavelClient.JoinAsync(Url, options).Finish();

    /// <summary>Joins, and waits for a life that the match's start will not cut short.</summary>
    public GavelClient Spawn(GavelOptions? options = null)
    {
        options ??= new GavelOptions();
        options.Class ??= "gunslinger";
        var client = Join(options);
        client.Until(() => client.Hud.Alive && client.Match.Stage == GavelStage.Play);
        return client;
    }

    public void Dispose()
    {
        Kill();
        _data.Delete(recursive: true);
    }
}
