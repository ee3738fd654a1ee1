using System;
using System.Runtime.InteropServices;

namespace Gavel
{
    /// <summary>Metres, right-handed, with Y up.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct GavelVec3
    {
        /// <summary>A point or a direction.</summary>
        public GavelVec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        /// <summary>To the right, at a yaw of 0.</summary>
        public float X { get; }

        /// <summary>Up.</summary>
        public float Y { get; }

        /// <summary>Backwards, at a yaw of 0.</summary>
        public float Z { get; }

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X:0.##}, {Y:0.##}, {Z:0.##})");
    }

    /// <summary>A rotation, right-handed.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct GavelQuaternion
    {
        /// <summary>The vector part, and then the scalar.</summary>
        public GavelQuaternion(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);

        /// <summary>Of the vector part.</summary>
        public float X { get; }

        /// <summary>Of the vector part.</summary>
        public float Y { get; }

        /// <summary>Of the vector part.</summary>
        public float Z { get; }

        /// <summary>The scalar part.</summary>
        public float W { get; }
    }

    /// <summary>Ids below <see cref="Capacity"/>. <see cref="GavelClient.HasState"/> goes by name, and has no such limit.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct GavelIdSet
    {
        /// <summary>The first id that a set cannot hold.</summary>
        public const int Capacity = 128;

        // Four words and not two, for C's alignment.
        private readonly uint _a, _b, _c, _d;

        /// <summary>Whether it has this id.</summary>
        public bool Contains(int id)
        {
            uint word = (id >> 5) switch { 0 => _a, 1 => _b, 2 => _c, 3 => _d, _ => 0 };
            return (word & (1u << id)) != 0;
        }
    }

    /// <summary>Something that a player reads. Show it as plain text.</summary>
    public readonly struct GavelText
    {
        private readonly string? _key;
        private readonly string? _text;

        /// <summary>A key, and the words to show where there is no translation.</summary>
        public GavelText(string key, string text) => (_key, _text) = (key, text);

        /// <summary>What a <see cref="GavelTranslator"/> looks it up by.</summary>
        public string Key => _key ?? "";

        /// <summary>The author's words.</summary>
        public string Text => _text ?? "";

        /// <inheritdoc/>
        public override string ToString() => Text;
    }
}
