package java.net;

class InterfaceAddress$Patch {
    private InetAddress address;
    private Inet4Address broadcast;
    private short maskLength;

    static InterfaceAddress create(InetAddress address, Inet4Address broadcast, byte[] mask) {
        InterfaceAddress$Patch binding = new InterfaceAddress$Patch();
        binding.address = address;
        binding.broadcast = broadcast;
        for (byte part : mask) {
            binding.maskLength += (short) Integer.bitCount(part & 0xff);
        }
        return (InterfaceAddress) (Object) binding;
    }
}
