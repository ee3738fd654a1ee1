namespace Gavel.Interop
{
    /// <summary>A copy of a native string's bytes, which is decoded only on demand.</summary>
    internal readonly struct DeferredString
    {
        private readonly Reader? _reader;
        private readonly GavelList<byte> _bytes;

        public DeferredString(Reader reader, GavelList<byte> bytes) => (_reader, _bytes) = (reader, bytes);

        public string Resolve() => _reader?.Intern(_bytes) ?? "";
    }

    internal readonly struct DeferredText
    {
        private readonly string _key;
        private readonly DeferredString _text;

        public DeferredText(string key, DeferredString text) => (_key, _text) = (key, text);

        public GavelText Resolve() => new GavelText(_key, _text.Resolve());
    }
}
