using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using Gavel.Interop;

namespace Gavel.Tests;

internal static class InteropTests
{
    private const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;
    private static readonly Assembly s_kit = typeof(GavelClient).Assembly;

    /// <summary>Each line of the file is from the C compiler: a struct, a field or "sizeof", and a number.</summary>
    public static void EveryStructIsLaidOutAsInC()
    {
        var structs = File.ReadLines(Given("GAVEL_LAYOUT")).Select(it => it.Split(' ')).ToLookup(it => it[0]);
        Equal(structs.Count, s_kit.GetTypes().Count(it => it.Name.StartsWith("Raw", StringComparison.Ordinal)) + 1);
        foreach (var lines in structs)
        {
            var type = lines.Key == "GavelVec3" ? typeof(GavelVec3) : s_kit.GetType($"Gavel.Interop.Raw{lines.Key[5..]}", true)!;
            var offsets = type.GetFields(All).Select(it => $"{it.Name.Replace("k__BackingField", "", StringComparison.Ordinal).Trim('<', '>').ToLowerInvariant()} {Marshal.OffsetOf(type, it.Name)}");
            Equal(string.Join(", ", offsets.Append($"sizeof {Marshal.SizeOf(type)}")), string.Join(", ", lines.Select(it => $"{it[1]} {it[2]}")));
        }
    }

    public static void EveryImportExistsAndNeedsNoMarshalling()
    {
        var imports = s_kit.GetTypes().SelectMany(it => it.GetMethods(All)).Where(it => it.Attributes.HasFlag(MethodAttributes.PinvokeImpl)).ToList();
        Check(imports.Count > 30);
        foreach (var import in imports)
        {
            Marshal.Prelink(import);
            var types = import.GetParameters().Select(it => it.ParameterType).Append(import.ReturnType);
            Check(types.All(it => it.IsPointer || it == typeof(uint) || it == typeof(int) || it == typeof(void)), import.Name);
        }
    }

    public static void NoPublicTypeHoldsANativePointer()
    {
        var fields = s_kit.GetExportedTypes().SelectMany(it => it.GetFields(All));
        Equal(fields.FirstOrDefault(it => it.FieldType.IsPointer || it.FieldType == typeof(IntPtr)), null);
    }

    public static unsafe void ThePoolOfStringsIsBounded()
    {
        var pool = new StringPool();
        string Intern(string text)
        {
            fixed (byte* bytes = Encoding.UTF8.GetBytes(text))
            {
                return pool.Intern(bytes, Encoding.UTF8.GetByteCount(text));
            }
        }
        foreach (var (count, length) in new[] { (10_000, 1), (300, 4000) })
        {
            string first = Intern("Zoë");
            Check(first == "Zoë" && ReferenceEquals(first, Intern("Zoë")));
            Check(Enumerable.Range(0, count).Select(it => $"{it}".PadLeft(length)).All(it => Intern(it) == it));
            Check(!ReferenceEquals(first, Intern("Zoë")));
        }
    }
}
