<?xml version="1.0" encoding="UTF-8"?>
<manifest version="2">
  <shell>
    <engine name="gather" hash="2:4c10dd69702c43720d869d1d5ca9d3b5" lanes="1" seats="16" slots="16" groups="none">
      <argument name="where" kind="global" type="uint*" const="true"/>
      <argument name="from" kind="global" type="uint*" const="true"/>
      <argument name="sums" kind="global" type="uint*" may-overlap="0 1"/>
      <binding argument="0" at="80" frames="16"/>
      <binding argument="1" at="84" frames="64"/>
      <binding argument="2" at="88" frames="16" written="true"/>
    </engine>
    <engine name="total" hash="2:7479e6e96a0d0710e438b5f0da4e64d3" lanes="1" seats="256" slots="8" groups="cooperation">
      <argument name="values" kind="global" type="int*" const="true"/>
      <argument name="sum" kind="global" type="int*" may-overlap="0"/>
      <argument name="part" kind="local" type="int*"/>
      <binding argument="0" at="80" frames="16"/>
      <binding argument="1" at="84" frames="2" pages="2" written="true"/>
      <binding argument="2" at="88"/>
    </engine>
  </shell>
</manifest>
