<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-rubble">
    <comment>rubble checkpoint</comment>
    <icon name="rubble"/>
    <glob pattern="*.rubble"/>
    <magic>
      <match type="string" offset="0" value="\x89RUBBLE\n"/>
    </magic>
  </mime-type>
</mime-info>
