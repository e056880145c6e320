Package { #name : 'PharoRelay-Tests' }
