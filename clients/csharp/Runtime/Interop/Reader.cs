using System;

namespace Gavel.Interop
{
    /// <summary>Copies what the library shows into managed memory, so that no native pointer reaches a game.</summary>
    internal sealed unsafe partial class Reader
    {
        private readonly ClientHandle _handle;
        private readonly StringPool _strings = new StringPool();
        private readonly Arena<byte> _deferred = new Arena<byte>(1 << 15);
        private readonly Arena<int> _left = new Arena<int>();
        private int[] _ids = new int[64];

        public Reader(ClientHandle handle) => _handle = handle;

        private void* Client => _handle.Pointer;

        public static void Check(int result)
        {
            if (result != Constants.Ok)
            {
                throw new GavelException((GavelError)result, Utf8.Decode(Native.gavel_last_error()));
            }
        }

        public GavelFrame Poll(RawInput input)
        {
            var raw = new RawFrame { size = (uint)sizeof(RawFrame) };
            input.size = (uint)sizeof(RawInput);
            Check(Native.gavel_poll(Client, &input, &raw));
            ClearLists();
            _deferred.Clear();
            _left.Clear();
            return new GavelFrame(raw, this);
        }

        public GavelList<int> ReadLeft(int count)
        {
            if (_ids.Length < count)
            {
                _ids = new int[2 * count];
            }
            fixed (int* ids = _ids)
            {
                uint found;
                Check(Native.gavel_get_left(Client, (uint*)ids, (uint)_ids.Length, &found));
            }
            for (int i = 0; i < count; i++)
            {
                _left.Add(_ids[i]);
            }
            return _left.Last(count);
        }

        /// <summary>Whether the entity at <paramref name="index"/> has a state or an effect, however high its id.</summary>
        public bool HasId(int index, GavelTable table, int id)
        {
            uint count;
            fixed (int* ids = _ids)
            {
                Check(Native.gavel_get_entity_ids(Client, (uint)index, (uint)table, (uint*)ids, (uint)_ids.Length, &count));
            }
            if (count <= _ids.Length)
            {
                return Array.IndexOf(_ids, id, 0, (int)count) >= 0;
            }
            _ids = new int[2 * count];
            return HasId(index, table, id);
        }

        public RawAnswer ReadAnswer(int index)
        {
            var raw = new RawAnswer { size = (uint)sizeof(RawAnswer) };
            Check(Native.gavel_get_answer(Client, (uint)index, &raw));
            return raw;
        }

        public GavelAnswer Copy(in RawAnswer answer)
        {
            var reasons = new GavelReason[answer.reasons.count];
            var raw = new RawReason { size = (uint)sizeof(RawReason) };
            for (uint i = 0; i < reasons.Length; i++)
            {
                Check(Native.gavel_get_reason(Client, answer.reasons.first + i, &raw));
                reasons[i] = new GavelReason(Intern(raw.sentence), Intern(raw.badge), Utf8.Decode(raw.terms));
            }
            return new GavelAnswer(answer.accepted != 0, reasons, Utf8.Decode(answer.detail));
        }

        public string Intern(byte* text) => _strings.Intern(text, Utf8.Length(text));

        public GavelText Intern(in RawText text) => new GavelText(Intern(text.key), Intern(text.text));

        public string Intern(GavelList<byte> text)
        {
            lock (_handle)
            {
                if (text.Count == 0)
                {
                    return "";
                }
                fixed (byte* first = &text[0])
                {
                    return _strings.Intern(first, text.Count);
                }
            }
        }

        public DeferredString Defer(byte* text)
        {
            int length = 0;
            for (; text[length] != 0; length++)
            {
                _deferred.Add(text[length]);
            }
            return new DeferredString(this, _deferred.Last(length));
        }

        public DeferredText Defer(in RawText text) => new DeferredText(Intern(text.key), Defer(text.text));
    }
}
