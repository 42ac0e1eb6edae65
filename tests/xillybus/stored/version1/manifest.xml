<?xml version="1.0" encoding="UTF-8"?>
<manifest version="1">
  <shell>
    <kernel name="double_u32" hash="1:ad8b4d913d42b69277c489b66e1d8df6" latency="1" id-limit="2147483647">
      <argument name="in" kind="global" type="uint*" const="true"/>
      <argument name="out" kind="global" type="uint*" may-overlap="0"/>
      <input argument="0" offset="0" stride="4" span="4"/>
      <output argument="1" offset="0" stride="4"/>
    </kernel>
    <kernel name="add_f32" hash="1:bcf606a1d2455e02a74b9528109b2e4d" latency="7" id-limit="2147483647">
      <argument name="out" kind="global" type="float*" may-overlap="1 2"/>
      <argument name="a" kind="global" type="float*" const="true"/>
      <argument name="b" kind="global" type="float*" const="true"/>
      <input argument="1" offset="0" stride="4" span="4"/>
      <input argument="2" offset="0" stride="4" span="4"/>
      <output argument="0" offset="0" stride="4"/>
    </kernel>
  </shell>
</manifest>
