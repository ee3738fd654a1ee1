global using static Gavel.Tests.Support;
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Gavel.Tests;

internal static class Support
{
    /// <summary>Far more than anything should take, so that only a hang fails.</summary>
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(90);

    public static string Given(string variable) =>
        Environment.GetEnvironmentVariable(variable) ?? throw new InvalidOperationException($"clients/csharp/test sets {variable}");

    public static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"expected {what}");
        }
    }

    public static void Equal<T>(T found, T expected) => Check(Equals(found, expected), $"{expected}, and found {found}");

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidOperationException($"expected a {typeof(T).Name}");
    }

    public static void Await(Func<bool> isDone, [CallerArgumentExpression(nameof(isDone))] string what = "")
    {
        for (var clock = Stopwatch.StartNew(); !isDone(); Thread.Sleep(10))
        {
            Check(clock.Elapsed < Patience, what);
        }
    }

    public static void Until(this GavelClient client, Func<bool> isDone, [CallerArgumentExpression(nameof(isDone))] string what = "") =>
        Await(() => { client.Poll(); return isDone(); }, what);

    public static GavelAnswer Answer(this GavelClient client, Task<GavelAnswer> answer)
    {
        client.Until(() => answer.IsCompleted);
        return answer.Result;
    }

    public static T Finish<T>(this Task<T> task) => task.WaitAsync(Patience).GetAwaiter().GetResult();
}
