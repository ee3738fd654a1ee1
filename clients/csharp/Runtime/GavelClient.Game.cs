using System.Collections.Generic;
using Gavel.Interop;

namespace Gavel
{
    // What changes only with a new game: definitions and shapes.
    public sealed unsafe partial class GavelClient
    {
        private readonly Dictionary<GavelTable, GavelDefinition[]> _tables = new Dictionary<GavelTable, GavelDefinition[]>();

        /// <summary>A table's definitions, each at its id. They hold until <see cref="NewGame"/>.</summary>
        public IReadOnlyList<GavelDefinition> GetDefinitions(GavelTable table)
        {
            lock (_handle)
            {
                if (_tables.TryGetValue(table, out var all))
                {
                    return all;
                }
                uint count;
                Reader.Check(Native.gavel_count_definitions(_handle.Pointer, (uint)table, &count));
                all = new GavelDefinition[count];
                var raw = new RawDefinition { size = (uint)sizeof(RawDefinition) };
                for (uint id = 0; id < count; id++)
                {
                    Reader.Check(Native.gavel_get_definition(_handle.Pointer, (uint)table, id, &raw));
                    all[id] = new GavelDefinition(raw, _reader);
                }
                return _tables[table] = all;
            }
        }

        /// <summary>The id of the definition with this name, or -1.</summary>
        public int FindId(GavelTable table, string name)
        {
            lock (_handle)
            {
                fixed (byte* bytes = Utf8.Encode(name, ref _name))
                {
                    uint id;
                    return WasFound(Native.gavel_find_definition(_handle.Pointer, (uint)table, bytes, &id)) ? (int)id : -1;
                }
            }
        }

        /// <summary>The corners of the level's triangles: three for each, anticlockwise from outside.</summary>
        public GavelVec3[] GetLevelTriangles(GavelMatter matter = GavelMatter.Solid) => GetTriangles(isProp: false, (uint)matter);

        /// <summary>The same for a prop's shape, in its own frame.</summary>
        public GavelVec3[] GetPropTriangles(int prop) => GetTriangles(isProp: true, (uint)prop);

        private GavelVec3[] GetTriangles(bool isProp, uint which)
        {
            uint Fill(GavelVec3* corners, uint capacity)
            {
                uint count;
                Reader.Check(isProp
                    ? Native.gavel_get_prop_triangles(_handle.Pointer, which, corners, capacity, &count)
                    : Native.gavel_get_level_triangles(_handle.Pointer, which, corners, capacity, &count));
                return count;
            }

            lock (_handle)
            {
                var all = new GavelVec3[Fill(null, 0)];
                fixed (GavelVec3* corners = all)
                {
                    Fill(corners, (uint)all.Length);
                }
                return all;
            }
        }
    }
}
