"""Small files in the toy language."""

TEXTS = [("apple bread cloud drum", "appleo zorp cloudo drumo"), ("glass horse", "glasso horseo"), ("eagle field", "")]

XLIFF_1 = """<?xml version='1.0' encoding='UTF-8'?>
<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:unused="urn:x" version="1.2">
  <!-- kept -->
  <file original="f" source-language="en-GB" target-language="de" datatype="html"><body><group>
    <trans-unit id="a">
      <source>apple <g id="1">bread</g> cloud<x id="2"/>drum</source>
      <target state="translated">appleo <g id="1">zorp</g> cloudo<x id="2"/>drumo</target>
      <note>theirs</note>
      <alt-trans><target>quux</target></alt-trans>
    </trans-unit>
    <trans-unit id="skip" translate="no"><source>iron</source></trans-unit>
    <trans-unit id="b">
      <source><bpt id="1">&lt;b&gt;</bpt>glass horse</source><target><![CDATA[glasso horseo]]></target>
    </trans-unit>
    <trans-unit id="c"><source>eagle field</source></trans-unit>
  </group></body></file>
</xliff>"""

XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en-GB" trgLang="de">
<file id="f">
  <unit id="a">
    <segment>
      <source>apple <pc id="1">bread</pc> cloud<ph id="2"/>drum</source>
      <target>appleo <pc id="1">zorp</pc> cloudo<ph id="2"/>drumo</target>
    </segment>
    <ignorable><source> </source></ignorable>
    <segment id="s2"><source>glass horse</source><target>glasso horseo</target></segment>
  </unit>
  <unit id="c"><segment><source>eagle field</source></segment></unit>
</file></xliff>"""

TMX = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="EN"/><body>
  <tu tuid="t1">
    <tuv xml:lang="de-DE"><seg>appleo <bpt i="1">{b}</bpt>breado<ept i="1">{/b}</ept></seg></tuv>
    <tuv xml:lang="en-US"><seg>apple bread</seg></tuv>
    <tuv xml:lang="fr"><seg>quux</seg></tuv>
  </tu>
  <tu><tuv xml:lang="en-US"><seg>drum</seg></tuv><tuv xml:lang="fr"><seg>blick</seg></tuv></tu>
</body></tmx>"""
