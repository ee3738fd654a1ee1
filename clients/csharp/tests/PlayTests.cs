using System.Text.Json;

namespace Gavel.Tests;

internal static class PlayTests
{
    public static void OnePlayerSeesAnotherWalkCrouchAndChat()
    {
        using var server = Server.Range("--fill", "2");
        using var watcher = server.Spawn();
        var entered = new List<GavelEntity>();
        watcher.Entered += entered.Add;
        using var walker = server.Spawn(new GavelOptions { Name = "Zoë" });
        void Until(Func<bool> isDone) => walker.Until(() => { watcher.Poll(); return isDone(); });
        Until(() => entered.Any(it => it.Id == walker.Pawn));
        var seen = entered.Last(it => it.Id == walker.Pawn);
        Equal((seen.Name, seen.DefinitionName, seen.Player, seen.Ally), ("Zoë", "gunslinger", walker.Player, false));

        // Each spawn faces the other end, so this shows that the aim took the spawn's direction.
        walker.Steer(forward: 0.5f, right: 0);
        Until(() => Math.Abs(watcher.FindEntity(seen.Id)!.Value.Position.Z) < Math.Abs(seen.Position.Z) - 2);
        walker.ReleaseControls();
        Check(!watcher.HasState(seen.Id, "Crouching"));
        walker.SetControl("crouch", true);
        Until(() => watcher.HasState(seen.Id, "Crouching") && watcher.FindEntity(seen.Id)?.Stance == "crouching");
        Check(watcher.FindEntity(seen.Id)!.Value.States.Contains(watcher.FindId(GavelTable.States, "Crouching")));
        Equal(Throws<GavelException>(() => walker.SetControl("fly", true)).Error, GavelError.NotFound);

        GavelEvent? said = null;
        watcher.MessageReceived += it => said = it;
        Check(!walker.Chat(new string('a', 5000)) && walker.Chat("<b>héllo</b> 🙂"));
        Until(() => said != null);
        Equal((said!.Value.Text, said.Value.Player), ("<b>héllo</b> 🙂", walker.Player));
    }

    public static void ASpawnSetsTheAimAndBadAnglesDoNot()
    {
        using var server = Server.Range("--fill", "2");
        using var client = server.Join(new GavelOptions { Spectator = true });
        client.Aim(1.5f, 9);
        client.Turn(float.NaN, 0);
        client.Steer(float.NaN, 7);
        client.Poll();
        client.Poll();
        Check(client.Yaw == 1.5f && client.Pitch is > 1.5f and < 1.58f);
        client.SetControl(GavelControl.Confirm, true);
        client.Until(() => client.Camera.Mode == GavelCameraMode.FirstPerson);
        Check(client.Camera.Cut && client.Pitch == 0 && Math.Abs(Math.Sin(client.Yaw)) < 0.01);
    }

    public static void ARefusalIsAnAnswerAndAnEvent()
    {
        using var server = Server.Range("--fill", "2");
        using var client = server.Spawn();
        string? told = null;
        client.Refused += it => told = $"{it.Cause} {it.Blockers[0].Sentence.Key} {it.Text}";
        var full = client.Answer(client.ActAsync("Action.Weapon.Reload"));
        Check(!full.Accepted && !full.Lost && full.Sentence.Text != "");
        Equal(told, $"Action.Weapon.Reload {full.Sentence.Key} {full.Sentence.Text}");
        Equal(client.Answer(client.ActAsync("Action.Fly")).Sentence.Key, "refusal.unknown");
        Equal(client.Answer(client.ActAsync("Action.Match.ChooseClass", "wizard")).Sentence.Key, "refusal.unknown");
        Check(client.Answer(client.ActAsync("Action.Match.ChooseClass", "cleric")).Accepted);
        client.Until(() => client.GetDefinitions(GavelTable.Classes)[client.FindPlayer(client.Player)!.Value.ClassId].Name == "cleric");

        var flood = Enumerable.Range(0, 100).Select(_ => client.ActAsync("Action.Weapon.Reload")).ToList();
        client.Until(() => flood.All(it => it.IsCompleted));
        Equal(flood[^1].Result.Sentence.Key, "refusal.busy");
    }

    public static void WhatIsKeptFromAFrameIsWholeOrThrows()
    {
        using var server = Server.Range("--fill", "2");
        using var client = server.Spawn();
        client.SetControl(GavelControl.Fire, true);
        client.Until(() => client.Events.Any(it => it.Kind == GavelEventKind.Traced));
        var (entities, pawn, shot) = (client.Entities, client.FindEntity(client.Pawn)!.Value, client.Events.First(it => it.Kind == GavelEventKind.Traced));
        Equal(JsonElement.Parse(shot.Json).ValueKind, JsonValueKind.Object);
        Check(shot.Fields.Any(it => it.Text.Text == "player"));
        client.Poll();
        Equal((pawn.WeaponName, shot.Cause), ("rifle", "rifle"));
        Throws<InvalidOperationException>(() => _ = entities[0]);
        Throws<InvalidOperationException>(() => _ = shot.Json);
        Throws<ArgumentOutOfRangeException>(() => _ = client.Entities[client.Entities.Count]);
        client.Happened += _ => client.Poll();
        Check(Throws<InvalidOperationException>(() => client.Until(() => false)).Message.Contains("own events", StringComparison.Ordinal));
    }

    public static void AGameShowsItsPropsDefinitionsAndHud()
    {
        using var server = new Server("--game", "coop");
        using var client = server.Spawn();
        int gate = client.FindId(GavelTable.Props, "gate");
        Equal((client.Props[gate].Name, client.Props[gate].Rotation.W, client.FindId(GavelTable.Props, "none")), ("gate", 1f, -1));
        Check(client.GetPropTriangles(gate).Length >= 36);
        Check(client.GetDefinitions(GavelTable.Props)[client.FindId(GavelTable.Props, "guard")].Traits.HasFlag(GavelTraits.Talks));
        Equal(client.Hud.Bars.Single(it => it.Name == "health").Maximum, 100f);
        Equal(client.Hud.Weapons.Single(it => it.Held).MagazineSize, 20);
        Check(client.Hud.Abilities.Single(it => it.Name == "shockwave").CooldownTotal > 1);
        Equal(client.GetPanel(GavelPanel.Puzzle), "null");
        Equal(Throws<GavelException>(() => client.GuessAsync(1, 2)).Error, GavelError.NotFound);
    }

    public static void AModeShowsItsWidgetsAndVariablesAndTheyAreTranslated()
    {
        using var server = new Server("--game", "heroes", "--mode", "bomb", "--fill", "2");
        using var client = server.Join();
        client.Until(() => client.Match.Stage == GavelStage.Play && client.Widgets.Any(it => it.Kind == "menu") && client.FindVariable("money", client.Player)?.Number == 800);
        Check(client.Variables.Any(it => it is { Name: "money", Number: 800 }) && client.FindVariable("none") == null);
        Equal(client.GetDefinitions(GavelTable.Weapons).Single(it => it.Name == "bow").Meta, """{"shape":"bow"}""");
        var grenade = client.Widgets.Single(it => it.Kind == "menu").Choices.Single(it => it.Note.Text.Text == "$300");
        Equal(new GavelTranslator(new Dictionary<string, string> { ["text.price"] = "{price} € {other}" }).Translate(grenade.Note), "300 € {other}");
        Equal(new GavelTranslator(new Dictionary<string, string>()).Translate(grenade.Note), "$300");
        Check(client.Answer(client.ActAsync(grenade)).Accepted);
        client.Until(() => client.FindVariable("money", client.Player)?.Number == 500);
    }
}
