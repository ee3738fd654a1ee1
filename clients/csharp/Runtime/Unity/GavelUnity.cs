#if UNITY_2021_3_OR_NEWER
using UnityEngine;

namespace Gavel
{
    /// <summary>Converts between Gavel's right-handed space and Unity's left-handed one, by mirroring Z.</summary>
    public static class GavelUnity
    {
        /// <summary>A position or a direction. Take a scale or an extent as it is.</summary>
        public static Vector3 ToUnity(this GavelVec3 it) => new Vector3(it.X, it.Y, -it.Z);

        /// <summary>A position or a direction.</summary>
        public static GavelVec3 ToGavel(this Vector3 it) => new GavelVec3(it.x, it.y, -it.z);

        /// <summary>A prop's rotation.</summary>
        public static Quaternion ToUnity(this GavelQuaternion it) => new Quaternion(-it.X, -it.Y, it.Z, it.W);

        /// <summary>The rotation of a camera or an entity.</summary>
        public static Quaternion Rotation(float yaw, float pitch = 0) => Quaternion.Euler(-pitch * Mathf.Rad2Deg, -yaw * Mathf.Rad2Deg, 0);
    }
}
#endif
