using System;
using System.Collections.Generic;
using System.Text.RegularExpressions;

namespace Gavel
{
    /// <summary>Puts texts into the player's language. <c>gavel texts</c> lists a game's keys.</summary>
    public sealed class GavelTranslator
    {
        private static readonly Regex s_placeholder = new Regex(@"\{([^{}]*)\}");

        private readonly IReadOnlyDictionary<string, string> _words;

        /// <summary>Takes the translations by their keys.</summary>
        public GavelTranslator(IReadOnlyDictionary<string, string> words) =>
            _words = words ?? throw new ArgumentNullException(nameof(words));

        /// <summary>The translation, or else the author's words.</summary>
        public string Translate(GavelText text) => _words.TryGetValue(text.Key, out var words) ? words : text.Text;

        /// <summary>The same, with placeholders such as <c>{player}</c> filled in. That makes a new string.</summary>
        public string Translate(in GavelLabel label)
        {
            if (!_words.TryGetValue(label.Text.Key, out var pattern))
            {
                return label.Text.Text;
            }
            return label.Values.Count == 0 ? pattern : Fill(pattern, label.Values);
        }

        private string Fill(string pattern, GavelList<GavelValue> values) => s_placeholder.Replace(pattern, match =>
        {
            foreach (var value in values)
            {
                if (value.Name == match.Groups[1].Value)
                {
                    return Translate(value.Text);
                }
            }
            return match.Value;
        });
    }
}
