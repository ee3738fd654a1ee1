using System;
using System.Collections;
using System.Collections.Generic;
using Gavel.Interop;

namespace Gavel
{
    /// <summary>
    /// A list in the latest frame. <c>foreach</c> over it makes no garbage. After the next poll it throws
    /// <see cref="InvalidOperationException"/>, so copy the items that you want to keep.
    /// </summary>
    public readonly struct GavelList<T> : IReadOnlyList<T>
    {
        private readonly Arena<T>? _arena;
        private readonly int _frame;
        private readonly int _first;

        internal GavelList(Arena<T> arena, int frame, int first, int count) =>
            (_arena, _frame, _first, Count) = (arena, frame, first, count);

        /// <inheritdoc/>
        public int Count { get; }

        /// <summary>An item, without copying it.</summary>
        public ref readonly T this[int index]
        {
            get
            {
                if (_arena == null || index < 0 || index >= Count)
                {
                    throw new ArgumentOutOfRangeException(nameof(index));
                }
                return ref _arena.ItemsOf(_frame)[_first + index];
            }
        }

        T IReadOnlyList<T>.this[int index] => this[index];

        /// <summary>For <c>foreach</c>.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Walks a <see cref="GavelList{T}"/>.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            private readonly GavelList<T> _list;
            private int _index;

            internal Enumerator(GavelList<T> list) => (_list, _index) = (list, -1);

            /// <inheritdoc/>
            public readonly T Current => _list[_index];

            readonly object? IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => ++_index < _list.Count;

            /// <inheritdoc/>
            public void Reset() => _index = -1;

            readonly void IDisposable.Dispose()
            {
            }
        }
    }
}
