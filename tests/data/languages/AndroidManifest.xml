<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="com.shop">
    <uses-permission android:name="android.permission.INTERNET" />
    <application android:name=".ShopApp">
        <activity android:name=".ui.MainActivity" android:exported="true">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
            </intent-filter>
        </activity>
        <service
            android:name=".SyncService"
            android:exported="false" />
    </application>
</manifest>
