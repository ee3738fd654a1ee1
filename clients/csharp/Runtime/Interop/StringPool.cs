using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Gavel.Interop
{
    /// <summary>Gives the same string for the same bytes, so that a name is allocated once and not in each frame.</summary>
    internal sealed unsafe class StringPool
    {
        // Chat never repeats, so a full pool starts afresh.
        private const int MaxCount = 8192;
        private const int MaxBytes = 1 << 20;

        private readonly Dictionary<ulong, (byte[] Bytes, string Text)> _byHash = new Dictionary<ulong, (byte[], string)>(1024);
        private int _bytes;

        public string Intern(byte* text, int length)
        {
            if (length == 0)
            {
                return "";
            }
            ulong hash = Fnv1a(text, length);
            if (_byHash.TryGetValue(hash, out var kept) && AreEqual(kept.Bytes, text, length))
            {
                return kept.Text;
            }
            if (_byHash.Count == MaxCount || _bytes + length > MaxBytes)
            {
                _byHash.Clear();
                _bytes = 0;
            }
            kept = (new byte[length], Encoding.UTF8.GetString(text, length));
            Marshal.Copy((IntPtr)text, kept.Bytes, 0, length);
            _byHash[hash] = kept;
            _bytes += length;
            return kept.Text;
        }

        private static ulong Fnv1a(byte* text, int length)
        {
            ulong hash = 14695981039346656037;
            for (int i = 0; i < length; i++)
            {
                hash = unchecked((hash ^ text[i]) * 1099511628211);
            }
            return hash;
        }

        private static bool AreEqual(byte[] kept, byte* text, int length)
        {
            bool isSame = kept.Length == length;
            for (int i = 0; isSame && i < length; i++)
            {
                isSame = kept[i] == text[i];
            }
            return isSame;
        }
    }
}
