using System.Numerics;
using System.Reflection;

namespace Gavel.Tests;

/// <summary>Against a stand-in, so these show the arithmetic and the ownership, and nothing of Unity itself.</summary>
internal static class UnityTests
{
    public static void ARotationAndAPositionAreMirroredAlike()
    {
        var turn = Quaternion.CreateFromYawPitchRoll(0.7f, 0.3f, 0);
        var ahead = Vector3.Transform(-Vector3.UnitZ, turn);
        var (x, y, z) = new GavelVec3(ahead.X, ahead.Y, ahead.Z).ToUnity();
        Equal(new UnityEngine.Vector3(x, y, z).ToGavel().Z, ahead.Z);
        foreach (var it in new[] { GavelUnity.Rotation(0.7f, 0.3f), new GavelQuaternion(turn.X, turn.Y, turn.Z, turn.W).ToUnity() })
        {
            Check(Vector3.Distance(Vector3.Transform(Vector3.UnitZ, new Quaternion(it.x, it.y, it.z, it.w)), new Vector3(x, y, z)) < 1e-5);
        }
    }

    public static void TheBehaviourPollsAndLeaves()
    {
        using var server = Server.Range("--fill", "2");
        var behaviour = new GavelBehaviour();
        void Send(string message) => typeof(GavelBehaviour).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance)!.Invoke(behaviour, null);
        var abandoned = behaviour.JoinAsync(server.Url);
        var client = behaviour.JoinAsync(server.Url).Finish();
        Throws<OperationCanceledException>(() => abandoned.Finish());
        Await(() => { Send("Update"); return client.Hud.Alive; });
        Send("OnDisable");
        Send("Update");
        Throws<ObjectDisposedException>(client.Poll);
    }
}
