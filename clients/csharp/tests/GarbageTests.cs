using System.Diagnostics;

namespace Gavel.Tests;

internal static class GarbageTests
{
    public static void KillsAndRespawnsAllocateNothing()
    {
        using var server = Server.Range("--fill", "2");
        using var client = server.Spawn();
        var hunter = new Hunter(client);
        // A name is allocated when it is first seen, as at the first reload, so it has a few tries.
        var (frames, bytes) = (0, -1L);
        for (int kills = 3; kills <= 12 && bytes != 0; kills += 3)
        {
            (frames, _, bytes) = hunter.Play(() => hunter.Deaths >= kills);
        }
        Console.WriteLine($"Over three kills, {frames} frames allocated {bytes} bytes.");
        Equal(bytes, 0);
        client.Until(() => client.FindPlayer(client.Player)?.Kills == hunter.Deaths);
    }

    public static void AFightOfHeroesAllocatesOnlyForNewNames()
    {
        using var server = Server.Heroes();
        using var client = server.Join(new GavelOptions { Spectator = true });
        var hunter = new Hunter(client);
        hunter.Play(() => hunter.Shots > 0);
        var (frames, dirty, bytes) = hunter.Play(() => hunter.Deaths > 0 && hunter.Frames >= 600);
        Console.WriteLine($"Among six heroes, {dirty} of {frames} frames allocated, {bytes} bytes in all.");
        Check(dirty * 10 < frames && bytes < 32_000);
    }

    /// <summary>Does what a game does in a frame: it reads all that there is, aims and fires.</summary>
    private sealed class Hunter
    {
        private readonly GavelClient _client;
        private int _letters;

        public Hunter(GavelClient client)
        {
            _client = client;
            client.Entered += it => _letters += it.DefinitionName.Length;
            client.Left += _ => _letters++;
            client.Refused += it => _letters += it.Blockers[0].Sentence.Text.Length;
            client.Happened += it =>
            {
                Deaths += it.Kind == GavelEventKind.Died ? 1 : 0;
                Shots += it.Kind == GavelEventKind.Traced ? 1 : 0;
            };
        }

        public int Deaths { get; private set; }

        public int Shots { get; private set; }

        /// <summary>Since <see cref="Play"/> began.</summary>
        public int Frames { get; private set; }

        public (int Frames, int Dirty, long Bytes) Play(Func<bool> isDone)
        {
            (Frames, int dirty, long bytes) = (0, 0, 0);
            for (var clock = Stopwatch.StartNew(); !isDone(); Thread.Sleep(16))
            {
                Check(clock.Elapsed < Patience);
                long before = GC.GetAllocatedBytesForCurrentThread();
                Frame();
                long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
                (Frames, dirty, bytes) = (Frames + 1, dirty + Math.Sign(allocated), bytes + allocated);
            }
            return (Frames, dirty, bytes);
        }

        private void Frame()
        {
            _client.Poll();
            bool hasTarget = false;
            foreach (var it in _client.Entities)
            {
                _letters += it.Name.Length + it.Meta.Length + (_client.HasState(it.Id, "Crouching") ? 1 : 0);
                if (it.Kind == GavelEntityKind.Character && it.Id != _client.Pawn && it.Health > 0)
                {
                    _client.AimAt(new GavelVec3(it.Position.X, it.Position.Y + 1, it.Position.Z));
                    hasTarget = true;
                }
            }
            foreach (var it in _client.Widgets)
            {
                _letters += it.Label.Text.Text.Length;
            }
            _letters += _client.Hud.Weapons.Count + _client.Camera.Entity + (_client.FindVariable("captures", _client.Player)?.Name.Length ?? 0);
            _client.Steer(0, 0);
            _client.SetControl(GavelControl.Fire, hasTarget && _client.Hud.Alive);
        }
    }
}
