// Runs each public method of the classes below, a few at a time. The SDK has no test framework, and the kit needs no feed.
// Usage: Tests [PART_OF_A_NAME]
using System.Diagnostics;
using System.Reflection;
using Gavel.Tests;

if (args is ["--play", var url])
{
    return RestartTests.Play(url);
}
Type[] classes = [typeof(SampleTests), typeof(GarbageTests), typeof(RestartTests), typeof(JoinTests), typeof(PlayTests), typeof(InteropTests), typeof(UnityTests)];
var tests = new Queue<MethodInfo>(classes
    .SelectMany(it => it.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .Where(it => it.Name.Contains(args.FirstOrDefault() ?? "", StringComparison.Ordinal)));
int count = tests.Count, failed = 0;
var threads = Enumerable.Range(0, 3).Select(_ => new Thread(RunTests)).ToList();
threads.ForEach(it => it.Start());
threads.ForEach(it => it.Join());
Console.WriteLine($"{count - failed} of {count} tests passed.");
return failed == 0 && count > 0 ? 0 : 1;

MethodInfo? Next()
{
    lock (tests)
    {
        return tests.TryDequeue(out var test) ? test : null;
    }
}

void RunTests()
{
    while (Next() is { } test)
    {
        var clock = Stopwatch.StartNew();
        try
        {
            test.Invoke(null, null);
            Console.WriteLine($"ok {test.Name} ({clock.Elapsed.TotalSeconds:0.0} s)");
        }
        catch (TargetInvocationException failure)
        {
            Interlocked.Increment(ref failed);
            Console.WriteLine($"FAILED {test.Name}: {failure.InnerException}");
        }
    }
}
