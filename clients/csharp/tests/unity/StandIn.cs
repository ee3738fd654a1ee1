// As little of Unity as the kit's Unity part needs to compile. Unity's names break these rules.
#pragma warning disable CS1591, CA1710
using System;

namespace UnityEngine
{
    public class MonoBehaviour
    {
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) => Order = order;

        public int Order { get; }
    }

    public static class Mathf
    {
        public const float Rad2Deg = 180 / MathF.PI;
    }

    public record Vector3(float x, float y, float z);

    public record Quaternion(float x, float y, float z, float w)
    {
        /// <summary>About Z, then X, then Y.</summary>
        public static Quaternion Euler(float x, float y, float z)
        {
            var it = System.Numerics.Quaternion.CreateFromYawPitchRoll(y / Mathf.Rad2Deg, x / Mathf.Rad2Deg, z / Mathf.Rad2Deg);
            return new(it.X, it.Y, it.Z, it.W);
        }
    }
}
