<?xml version="1.0" encoding="UTF-8"?>
<manifest version="1">
  <shell>
    <kernel name="double_u32" latency="1">
      <argument name="in" kind="global" type="uint*" const="true"/>
      <argument name="out" kind="global" type="uint*" may-overlap="0"/>
      <input argument="0" offset="0" stride="4" span="4"/>
      <output argument="1" offset="0" stride="4"/>
    </kernel>
  </shell>
</manifest>
