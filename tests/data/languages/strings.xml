<resources>
    <string name="app_name">Shop &amp; Co</string>
    <style name="Theme.Shop" parent="Theme.Material3">
        <item name="colorPrimary">#fff</item>
    </style>
</resources>
