using System;

namespace Gavel.Interop
{
    /// <summary>One frame's values of one type. The next frame uses the same memory.</summary>
    internal sealed class Arena<T>
    {
        private T[] _items;
        private int _count;
        private int _frame;

        public Arena(int capacity = 128) => _items = new T[capacity];

        public void Add(in T item)
        {
            if (_count == _items.Length)
            {
                Array.Resize(ref _items, 2 * _count);
            }
            _items[_count++] = item;
        }

        public GavelList<T> Last(int count) => new GavelList<T>(this, _frame, _count - count, count);

        public T[] ItemsOf(int frame) =>
            frame == _frame ? _items : throw new InvalidOperationException("This is of an earlier frame. Copy what you need before the next Poll.");

        public void Clear()
        {
            _count = 0;
            _frame++;
        }
    }
}
