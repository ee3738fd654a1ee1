using System.Diagnostics;

namespace Gavel.Tests;

internal static class SampleTests
{
    public static void TheSamplePlaysCaptureTheFlag()
    {
        using var server = Server.Heroes();
        using var game = Process.Start(new ProcessStartInfo(Given("GAVEL_SAMPLE"), [server.Url]) { RedirectStandardInput = true, RedirectStandardOutput = true })!;
        var clock = Stopwatch.StartNew();
        // Presses the key in each frame that is drawn, until a line is as wanted.
        string Press(string key, Func<string, bool> isWanted)
        {
            while (true)
            {
                string line = game.StandardOutput.ReadLineAsync().Finish() ?? throw new InvalidOperationException("the sample ended");
                Check(clock.Elapsed < Patience && !line.Contains('\u001b', StringComparison.Ordinal), $"more after `{line}`");
                if (isWanted(line))
                {
                    return line;
                }
                game.StandardInput.Write(line.Contains(" on forts", StringComparison.Ordinal) ? key : "");
            }
        }
        static bool Has(string line, string part) => line.Contains(part, StringComparison.Ordinal);
        try
        {
            Press("", it => Has(it, "@@") && Has(it, "#"));
            string place = Press("", it => Has(it, "Playing on forts") && Has(it, "health 85")).Split('|')[0];
            Press("r", it => it == "That would do nothing.");
            Press("d", it => Has(it, "Playing on forts") && !Has(it, place));
            Press(" ", it => Has(it, "| ammo ") && it.Split("ammo ")[1].Split('/').Distinct().Count() == 2);
            game.StandardInput.Close();
            game.StandardOutput.ReadToEndAsync().Finish();
            game.WaitForExit();
            Equal(game.ExitCode, 0);
        }
        finally
        {
            game.Kill();
        }
    }
}
