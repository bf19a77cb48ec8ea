using System;
using Json = System.Text.Json;

namespace Shop.Core
{
    /// <summary>
    /// Holds <see cref="Item"/> values.
    /// </summary>
    [Serializable]
    public partial class Cart<T> : Base, IDisposable where T : class
    {
        public const int MaxItems = 10;
        private readonly List<T> items = new();
        public event EventHandler Changed;
        public string Name { get; set; } = "";
        public int Count => items.Count;
        public T this[int index] => items[index];

        public Cart() : base(1) { }
        ~Cart() { }

        [HttpGet("items")]
        public async Task<T> Find(int id)
        {
            int Local() => 1;
            return default;
        }

#if DEBUG
        void IDisposable.Dispose() => items.Clear();
#endif
        public static Cart<T> operator +(Cart<T> a, T b) => a;
        public static implicit operator int(Cart<T> cart) => 0;
    }

    public interface IStore
    {
        Item Get(string id);
    }

    public record Item(string Name);
    public struct Point { public int X; }
    public enum Size { Small, Large = 2 }
    public delegate void Handler(int status);
}
