using System;
using System.Text;

namespace Gavel.Interop
{
    /// <summary>Strings as C has them: UTF-8 that ends in NUL.</summary>
    internal static unsafe class Utf8
    {
        public static byte[]? Encode(string? text) => text == null ? null : Encoding.UTF8.GetBytes(WithoutNul(text) + "\0");

        /// <summary>Makes no garbage once <paramref name="buffer"/> is long enough.</summary>
        public static byte[] Encode(string text, ref byte[] buffer)
        {
            text = WithoutNul(text ?? throw new ArgumentNullException(nameof(text)));
            int most = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
            if (buffer.Length < most)
            {
                buffer = new byte[most];
            }
            buffer[Encoding.UTF8.GetBytes(text, 0, text.Length, buffer, 0)] = 0;
            return buffer;
        }

        public static string Decode(byte* text) => Encoding.UTF8.GetString(text, Length(text));

        public static int Length(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return length;
        }

        // A NUL within would cut the text short.
        private static string WithoutNul(string text) => text.Replace('\0', '\ufffd');
    }
}
